// The calls that compiled kernels make, passed on to the processor that is running them.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "davsim/calls.h"
#include "model/hardware/scalar/processor.h"
#include "model/hardware/simt/thread_runner.h"
#include "runtime/host/launch/dump.h"
#include "runtime/host/launch/print_format.h"

using davsim::isa::Fault;
using davsim::isa::FaultKind;
using davsim::isa::ScalarError;
using davsim::isa::Site;
using davsim::isa::Space;
using davsim::model::Processor;
using davsim::model::ThreadRunner;

uint64_t davsim_scalar_ops = 0;
bool davsim_progress = false;
bool davsim_timed_wait = false;

namespace {

constexpr int kBadInput = 2;
constexpr int kMostNoteWords = 12;
constexpr uint32_t kMostDimensions = 8;

[[noreturn]] void refuse_host_code() {
    if (ThreadRunner::current() != nullptr)
        throw Fault(FaultKind::IllegalInstruction, "SIMT code uses an intrinsic that is for scalar or SIMD code");
    std::fputs("davsim: error: host code called an intrinsic, which only a kernel launched with <<<>>> may do\n",
               stderr);
    std::exit(kBadInput);
}

Processor& running_processor() {
    if (Processor::current() == nullptr) refuse_host_code();
    return *Processor::current();
}

// The thread that makes a call, or null if scalar code does.
ThreadRunner* thread_at(const Site* site) {
    ThreadRunner* const thread = ThreadRunner::current();
    if (thread != nullptr) thread->go_to(site);
    return thread;
}

Processor& processor_at(const Site* site) {
    Processor& processor = running_processor();
    if (std::exchange(davsim_progress, false)) processor.issue_stage().note_progress();
    if (std::exchange(davsim_timed_wait, false)) processor.issue_stage().note_timed_wait();
    return processor.at(site, std::exchange(davsim_scalar_ops, 0));
}

davsim::model::ScalarAddress address_in(uint32_t space, uint64_t address) {
    return {static_cast<Space>(space), address, (space & davsim::isa::kAutoSynchronised) != 0};
}

// A word that a later version adds reads as 0 from kernels built before it.
template <int kMost>
std::array<uint64_t, kMost> words_of(std::va_list& list, int count) {
    std::array<uint64_t, kMost> words{};
    for (int index = 0; index < std::min(count, kMost); ++index) words[index] = va_arg(list, uint64_t);
    return words;
}

Fault fault_of(ScalarError error) {
    switch (error) {
        case ScalarError::DivisionByZero: return {FaultKind::Trap, "an integer division is by zero, or overflows"};
        case ScalarError::OutsideVariable:
            return {FaultKind::OutOfBounds, "scalar code reaches outside a local or global variable"};
        case ScalarError::NoReturn:
            return {FaultKind::Trap, "a function ends without returning a value, or unreachable code is reached"};
        case ScalarError::FailedAssertion: return {FaultKind::Trap, "an assertion failed, or the kernel aborted"};
        case ScalarError::NullCall: return {FaultKind::Trap, "a null function pointer is called"};
    }
    return {FaultKind::Trap, "scalar code failed"};
}

// Gives what goes before the text.
std::string start_printing(const Site* site, bool names_core, const char* format) {
    Processor* const processor = thread_at(site) == nullptr ? &processor_at(site) : nullptr;
    if (!davsim::host::is_host_address(reinterpret_cast<uintptr_t>(format)))
        throw Fault(FaultKind::Unsupported, "printf's format is null or built in UB; pass a string literal");
    const bool is_scalar_code = processor != nullptr && !processor->in_vector_function();
    return names_core && is_scalar_code ? davsim::host::heading_of(*processor) : "";
}

int print(std::string_view text) { return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout)); }

}  // namespace

uint64_t davsim_issue(const Site* site, davsim::isa::ScalarOp op, int count, ...) {
    std::va_list list;
    va_start(list, count);
    const auto operands = words_of<32>(list, count);
    va_end(list);
    if (const ThreadRunner* thread = thread_at(site)) return thread->issue(op, operands);
    return processor_at(site).issue(op, operands);
}

void davsim_threads_call(const Site* site, const davsim::isa::ThreadFunction* function, uint32_t x, uint32_t y,
                         uint32_t z, const void* arguments, uint64_t bytes) {
    processor_at(site).call_threads(*function, {x, y, z}, {static_cast<const std::byte*>(arguments), bytes});
}

void davsim_idle(const Site* site, uint64_t cycles) { processor_at(site).idle(cycles); }

void davsim_dump(const Site* site, uint32_t space, uint64_t address, uint32_t type, uint32_t label, uint32_t count) {
    davsim_dump_shaped(site, space, address, type, label, count, nullptr, 0);
}

void davsim_dump_shaped(const Site* site, uint32_t space, uint64_t address, uint32_t type, uint32_t label,
                        uint32_t count, const uint32_t* shape, uint32_t rank) {
    // A card ignores a shape that it has no room for.
    const std::span extents(shape, shape != nullptr && rank <= kMostDimensions ? rank : 0);
    davsim::host::dump_memory(processor_at(site), static_cast<Space>(space), address, {type, label, count, extents});
}

void davsim_dump_register(const Site* site, davsim::isa::Value value, uint32_t type, uint32_t label, uint32_t count) {
    davsim::host::dump_register(processor_at(site), value, {type, label, count});
}

uint64_t davsim_peek(const Site* site, uint32_t space, uint64_t address, uint32_t bytes) {
    std::array<std::byte, sizeof(uint64_t)> word{};
    std::ranges::copy(
        processor_at(site).inspect(static_cast<Space>(space), address, std::min<size_t>(bytes, word.size())),
        word.begin());
    return std::bit_cast<uint64_t>(word);
}

int davsim_print(const Site* site, uint32_t names_core, const uint8_t* types, const char* format, ...) {
    const std::string heading = site != nullptr ? start_printing(site, names_core != 0, format) : "";
    std::va_list list;
    va_start(list, format);
    const int length = site != nullptr ? print(heading + davsim::host::PrintFormatter(format, types, list).text())
                                       : std::vprintf(format, list);
    va_end(list);
    return length;
}

void davsim_buffer_note(const Site* site, uint32_t note, int count, ...) {
    std::va_list list;
    va_start(list, count);
    const auto words = words_of<kMostNoteWords>(list, count);
    va_end(list);
    if (ThreadRunner::current() == nullptr) running_processor().note<davsim::model::BufferNoted>(site, note, words);
}

void davsim_value_note(const Site* site, uint32_t note, int count, ...) {
    std::va_list list;
    va_start(list, count);
    const auto words = words_of<kMostNoteWords>(list, count);
    va_end(list);
    if (ThreadRunner::current() == nullptr) running_processor().note<davsim::model::ValueNoted>(site, note, words);
}

void davsim_state_note(const Site* site, uint32_t note, uint64_t first, uint64_t second) {
    if (ThreadRunner::current() == nullptr)
        running_processor().note<davsim::model::StateNoted>(site, note, std::array{first, second});
}

void davsim_unsupported(const Site* site, const char* what) {
    if (thread_at(site) == nullptr) processor_at(site);
    throw Fault(FaultKind::Unsupported, fmt::format("davsim does not implement {}", what));
}

void davsim_vector_follows(const Site* /*site*/) { running_processor().allow_vector_fusion(); }

void davsim_vector_begin(const Site* site) { processor_at(site).begin_vector_function(); }

// Scalar operations inside a function cost nothing, so these two leave them for davsim_vector_end to drop.
davsim::isa::Value davsim_vector(const Site* site, uint64_t form, uint64_t a_and_b, uint64_t c_and_mask,
                                 uint64_t scalar, uint64_t address) {
    return running_processor().record(site, {form, a_and_b, c_and_mask, scalar, address});
}

void davsim_vector_loop(const Site* site, uint32_t op, uint32_t depth, uint32_t unroll) {
    running_processor().record_loop(site, static_cast<davsim::isa::VectorOp>(op), depth, unroll);
}

void davsim_vector_end(const Site* site) { processor_at(site).end_vector_function(); }

void davsim_move(const Site* site, uint32_t to_space, uint64_t to, uint32_t from_space, uint64_t from, uint64_t bytes) {
    processor_at(site).loads_and_stores().move(address_in(to_space, to), address_in(from_space, from), bytes);
}

void davsim_fill(const Site* site, uint32_t space, uint64_t to, uint32_t byte, uint64_t bytes) {
    processor_at(site).loads_and_stores().fill(address_in(space, to), static_cast<std::byte>(byte), bytes);
}

void* davsim_atomic(const Site* site, uint32_t space, uint64_t address, uint64_t bytes) {
    return processor_at(site).loads_and_stores().atomic(address_in(space, address), bytes);
}

void davsim_poll(const Site* site) { processor_at(site).loads_and_stores().poll(); }

void* davsim_global(const Site* site, const void* variable, uint64_t bytes) {
    if (ThreadRunner* thread = thread_at(site)) return thread->global(variable, bytes);
    return processor_at(site).global(variable, bytes);
}

void davsim_stack_array(const Site* site, uint64_t count, uint64_t element_bytes) {
    ThreadRunner* const thread = thread_at(site);
    const auto& memory = thread != nullptr ? thread->local_memory() : processor_at(site).local_memory();
    memory.require_room_for_array(count, element_bytes);
}

void davsim_enter(const Site* site) {
    ThreadRunner* const thread = ThreadRunner::current();
    thread != nullptr ? thread->enter(site) : processor_at(site).enter();
}

void davsim_leave(const Site* site) {
    ThreadRunner* const thread = ThreadRunner::current();
    thread != nullptr ? thread->leave() : processor_at(site).leave();
}

void davsim_long_loop(const Site* site, uint64_t iterations) {
    if (ThreadRunner::current() == nullptr) processor_at(site).long_loop(iterations);
}

void davsim_exit(const Site* site) { processor_at(site); }

void davsim_scalar_error(const Site* site, uint32_t error) {
    if (thread_at(site) == nullptr) processor_at(site);
    throw fault_of(static_cast<ScalarError>(error));
}
