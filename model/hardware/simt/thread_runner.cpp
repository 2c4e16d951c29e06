#include "model/hardware/simt/thread_runner.h"

#include <cstring>

#include "isa/formats/types.h"
#include "isa/threads/operations.h"
#include "model/base/settings/simt_settings.h"

namespace davsim::model {
namespace {

// ThreadMemory speaks of "the thread", which only the runner can name.
constexpr std::string_view kSomeThread = "the thread";

isa::Fault named(const isa::Fault& fault, const std::string& thread) {
    const std::string_view message = fault.what();
    if (message.starts_with(kSomeThread)) return {fault.kind, thread + std::string(message.substr(kSomeThread.size()))};
    return {fault.kind, fmt::format("in {}, {}", thread, message)};
}

}  // namespace

ThreadRunner::ThreadRunner(const Task& task, MemoryAccess& memory, const ThreadBlock& block, JoinedSites& joined,
                           const void* stack_top)
    : task_(task), block_(block), joined_(joined), memory_(task, memory, block, stack_top) {
    check_stack(0);
}

void ThreadRunner::refresh() {
    memory_.refresh();
    *task_.launch.thread_state = {{}, block_.size, block_.index, block_.grid, 0, block_.registers.ctrl().bits};
}

ThreadRunner::Stop ThreadRunner::run(uint32_t thread, ThreadContext& context, Cycles now, TraceEntry*& trace,
                                     TraceEntry* limit) {
    isa::ThreadState& state = *task_.launch.thread_state;
    state.thread_index = thread < block_.size.x ? isa::Dim3{thread, 0, 0} : index_in(block_.size, thread);
    state.lane = thread % isa::kWarpLanes;
    next_ = trace;
    limit_ = limit;
    position_ = context.position;
    site_ = block_.function->site;
    caller_ = context.calls.empty() ? nullptr : context.calls.back().site;
    context_ = &context;
    now_ = now;
    waits_ = false;

    current_ = this;
    bool ended = false;
    try {
        ended = stack_.run(context.stack, block_.function->entry, block_.arguments.data());
    } catch (const isa::Fault& fault) {
        current_ = nullptr;
        throw ThreadFault(named(fault, block_.describe(thread)), site_);
    } catch (...) {
        current_ = nullptr;
        throw;
    }
    current_ = nullptr;
    trace = next_;
    context.position = position_;
    return ended ? Stop::Ended : waits_ ? Stop::Waits : Stop::Paused;
}

void ThreadRunner::wait_at(const isa::Site* site, TraceEntry::Form form, uint64_t address, uint64_t value) {
    make_room();
    go_to(site);
    form.waits = true;
    *next_++ = {position_++, site_, address, value, form};
    waits_ = true;
    stack_.suspend();
}

// Threads that talk through volatile memory rely on their warp's lockstep, so they keep it.
void ThreadRunner::prepare_shared(const isa::Site* site, uint32_t form, uint64_t address) {
    if ((form & isa::kAccessVolatile) != 0) return wait_at(site, {.only_meets = true});
    if ((form & isa::kAccessStores) == 0) pause_if_polling(site, form, address, AccessKind::Read);
}

// A thread that finds what it found before is waiting for another, which needs time to answer.
void ThreadRunner::pause_if_polling(const isa::Site* site, uint32_t form, uint64_t address, AccessKind kind) {
    go_to(site);
    const ThreadMemory::Window& window = memory_.reach(site_, form, address, kind);
    uint64_t value = 0;
    std::memcpy(&value, window.host + (address - window.first), std::min<size_t>(window.form.bytes, sizeof value));
    const bool same_address = std::exchange(context_->polled_address, address) == address;
    if (std::exchange(context_->polled_value, value) == value && same_address) stack_.suspend();
}

// No other thread runs between the read and the write, which is all that makes it atomic.
uint64_t ThreadRunner::atomic(const isa::Site* site, const Atomic& atomic) {
    const uint32_t bytes = isa::bytes_of(atomic.type) * atomic.count;
    go_to(site);
    if (!std::has_single_bit(bytes) || bytes > sizeof(uint64_t)) {
        throw isa::Fault(isa::FaultKind::IllegalInstruction,
                         fmt::format("an atomic cannot update {} of {}", atomic.count, name_of(atomic.type)));
    }
    const bool posted = (atomic.space & isa::kResultUnused) != 0;
    // Its flags keep an atomic's window apart from that of a store at the same site.
    const uint32_t form = isa::kAccessStores + (posted ? kAccessPosted : 0) + kAccessAtomic +
                          atomic.space % isa::kResultUnused * isa::kAccessSpace + bytes * isa::kAccessBytes;
    if (!posted) pause_if_polling(site, form, atomic.address, AccessKind::Atomic);
    make_room();
    go_to(site);
    const ThreadMemory::Window& window = memory_.reach(site_, form, atomic.address, AccessKind::Atomic);
    if (window.form.space == isa::Space::Local)
        throw isa::Fault(isa::FaultKind::IllegalInstruction, "an atomic needs GM or UB, and not a local variable");
    uint64_t held = 0;
    std::memcpy(&held, window.host + (atomic.address - window.first), bytes);
    const uint64_t result = atomic_result(atomic.op, atomic.type, atomic.count, held, atomic.value, atomic.compared);
    std::memcpy(trace_access(window, atomic.address, result), &result, bytes);
    return held;
}

uint64_t ThreadRunner::exchange(const isa::Site* site, isa::WarpOp op, isa::Type type, uint64_t value, uint32_t operand,
                                uint32_t width) {
    const uint8_t flags = op >= isa::WarpOp::ReduceAdd ? kReduces : 0;
    wait_at(site, {.action = WarpAction::Exchange, .flags = flags, .warp_op = static_cast<uint8_t>(op), .type = type},
            uint64_t{width} << 32 | operand, value);
    return context_->result;
}

void ThreadRunner::synchronise(const isa::Site* site, isa::ThreadSync what, uint64_t address) {
    switch (what) {
        case isa::ThreadSync::Barrier: return wait_at(site, {.action = WarpAction::Barrier});
        case isa::ThreadSync::BlockFence: return wait_at(site, {.action = WarpAction::BlockFence});
        case isa::ThreadSync::DeviceFence: return wait_at(site, {.action = WarpAction::DeviceFence});
        case isa::ThreadSync::InvalidateLine:
            return wait_at(site, {.action = WarpAction::Invalidate, .space = isa::Space::GM, .bytes = 1},
                           isa::without_hint(address));
        case isa::ThreadSync::InvalidateCache: return wait_at(site, {.action = WarpAction::Invalidate});
    }
    go_to(site);
    throw isa::Fault(isa::FaultKind::Unsupported, fmt::format("davsim lacks synchronisation {}", int(what)));
}

// The thread goes on only once all that its warp did before has been timed.
Cycles ThreadRunner::clock(const isa::Site* site) {
    wait_at(site, {.only_meets = true});
    return now_;
}

uint64_t ThreadRunner::issue(isa::ScalarOp op, std::span<const uint64_t> words) const {
    if (op == isa::ScalarOp::Trap) throw isa::Fault(isa::FaultKind::Trap, "the thread trapped");
    if (op != isa::ScalarOp::ReadRegister) {
        throw isa::Fault(isa::FaultKind::IllegalInstruction,
                         "SIMT code cannot copy, synchronise pipes or write special registers; move this outside it");
    }
    const isa::SpecialRegister name = isa::SpecialRegisters::named(words[0]);
    if (name != isa::SpecialRegister::SystemCounter) return block_.registers[name];
    return static_cast<uint64_t>(static_cast<double>(now_) * task_.settings.system_counter_mhz /
                                 task_.settings.clock_mhz);
}

void ThreadRunner::check_stack(size_t calls) const {
    const SimtSettings& simt = *task_.settings.simt;
    const uint64_t needed = block_.function->stack_bytes + calls * simt.call_bytes;
    const uint64_t most = task_.launch.thread_stack_bytes.value_or(simt.stack_bytes);
    if (needed <= most) return;
    throw isa::Fault(isa::FaultKind::OutOfBounds,
                     fmt::format("the SIMT stack overflows: a thread needs at least {} bytes{}, and has {}; keep large "
                                 "arrays in UB, or raise simt_stack_size in the file that aclInit is given",
                                 needed, calls > 0 ? fmt::format(" for {} nested calls", calls) : "", most));
}

void ThreadRunner::enter(const isa::Site* site) {
    std::vector<ThreadContext::Call>& calls = context_->calls;
    go_to(site);
    const isa::Site* const whole = std::exchange(site_, calls.empty() ? site_ : calls.front().site);
    check_stack(calls.size() + 1);
    if (!memory_.local().has_room_for_call()) {
        throw isa::Fault(isa::FaultKind::Runaway,
                         fmt::format("the stack overflows, {} calls deep inside this one", calls.size()));
    }
    calls.push_back({whole, position_});
    caller_ = whole;
    position_ -= TraceEntry::kPerCall;
}

void ThreadRunner::leave() {
    std::vector<ThreadContext::Call>& calls = context_->calls;
    position_ = calls.back().position;
    calls.pop_back();
    caller_ = calls.empty() ? nullptr : calls.back().site;
}

}  // namespace davsim::model
