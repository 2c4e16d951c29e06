#include "model/hardware/scalar/processor.h"

#include "isa/decode.h"
#include "isa/ub/decoders.h"
#include "model/base/chip/paths.h"
#include "model/base/events/thread_events.h"
#include "model/base/settings/simt_settings.h"

namespace davsim::model {
namespace {

using isa::Fault;
using isa::FaultKind;
using isa::Pipe;
using isa::ScalarOp;
using isa::SpecialRegister;

Fault wrong_core(std::string_view what, Pipe pipe, CoreId core) {
    return {FaultKind::IllegalInstruction,
            fmt::format("{} needs a {} core's {} pipe, and this is a {} core; check the kernel's type, or guard the "
                        "call with ASCEND_IS_{} or __DAV_{}__",
                        what, core.is_cube ? "vector" : "cube", name_of(pipe), core.kind(),
                        core.is_cube ? "AIV" : "AIC", core.is_cube ? "VEC" : "CUBE")};
}

}  // namespace

Processor::Processor(IssueStage& issue, MemoryAccess& memory, VectorExecution* vector_unit, const void* stack_top)
    : issue_(issue),
      settings_(issue.task().settings),
      calls_(issue.task().joined_sites->emplace_back()),
      local_(stack_top, issue.task().launch.arguments),
      vector_(issue, vector_unit, registers_),
      accesses_(issue, memory, vector_, local_),
      sync_(issue) {}

void Processor::run_block(uint32_t block) {
    const Launch& launch = issue_.task().launch;
    const CoreId core = issue_.core();
    const bool shares_a_block = launch.uses_cubes() && !core.is_cube;
    registers_ = isa::SpecialRegisters(settings_.start_saturating);
    registers_[SpecialRegister::BlockIndex] = block;
    registers_[SpecialRegister::BlockCount] = launch.blocks;
    registers_[SpecialRegister::SubBlockIndex] = shares_a_block ? core.sub_block : 0;
    registers_[SpecialRegister::SubBlockCount] = shares_a_block ? launch.vectors_per_block : 1;
    registers_[SpecialRegister::CoreId] =
        core.is_cube ? core.cluster : core.cluster * kVectorsPerCluster + core.sub_block;
    registers_[SpecialRegister::UbBytes] = settings_.memory_bytes.at(isa::Space::UB);
    unreported_.reset();
    sync_.start_block();
    local_.forget_globals();

    core.is_cube ? launch.cube_program() : launch.vector_program();
    issue_.go_to(nullptr);
    accesses_.wait_for_stores();
}

uint64_t Processor::issue(ScalarOp op, std::span<const uint64_t> words) {
    const bool polls = accesses_.take_poll();
    if (op == ScalarOp::Trap) throw Fault(FaultKind::Trap, "the kernel trapped");
    if (op != ScalarOp::ReadRegister && vector_.recording()) {
        throw Fault(
            FaultKind::IllegalInstruction,
            "a vector function cannot copy, synchronise pipes or write special registers; move this outside it");
    }
    issue_.spend(settings_.scalar.issue_cycles);
    issue_.count_instruction();
    const isa::Operands operands("the instruction", words);
    const auto cache_line = [&] { return isa::without_hint(operands.as<isa::CacheLineOperands>().gm); };
    switch (op) {
        case ScalarOp::ReadRegister:
            return read_register(isa::SpecialRegisters::named(operands.as<isa::ReadRegisterOperands>().name));
        case ScalarOp::WriteRegister: {
            const auto [name, value] = operands.as<isa::WriteRegisterOperands>();
            write_register(isa::SpecialRegisters::named(name), value);
            break;
        }
        case ScalarOp::InvalidateCache: {
            const auto [gm, whole_cache] = operands.as<isa::InvalidateCacheOperands>();
            accesses_.flush(whole_cache != 0 ? std::nullopt : std::optional(isa::without_hint(gm)));
            break;
        }
        case ScalarOp::DiscardCache: accesses_.discard(); break;
        case ScalarOp::BypassCache: accesses_.bypass(cache_line()); break;
        case ScalarOp::Prefetch: accesses_.prefetch(cache_line()); break;
        case ScalarOp::DataBarrier: accesses_.data_barrier(); break;
        case ScalarOp::SetAddresses: isa::set_addresses({"set_va_reg_sb", words}, registers_); break;
        default:
            if (!sync_.issue(op, operands)) issue_operation(op, words, polls);
    }
    return 0;
}

void Processor::issue_operation(ScalarOp op, std::span<const uint64_t> words, bool polls) {
    const std::shared_ptr<const isa::Operation> operation = isa::decode(op, words, registers_);
    if (!operation) {
        throw Fault(FaultKind::Unsupported, fmt::format("davsim lacks scalar instruction {}", static_cast<int>(op)));
    }
    const PathInfo& path = info(operation->work.path);
    if (path.on_cube != issue_.core().is_cube) throw wrong_core(path.subject, path.pipe, issue_.core());
    issue_.push(path.pipe, {issue_.site(), OperationCall{operation, &settings_.path(path.path)}}, polls);
    sync_.set_armed_flags(path.pipe, operation->footprint);
    if (op == ScalarOp::MergeLists) unreported_ = operation;
    // The transposes that follow are decoded as they are issued, and need the addresses by then.
    if (op == ScalarOp::LoadAddresses) take_report(*operation);
}

void Processor::take_report(const isa::Operation& operation) {
    issue_.drain(Pipe::V);
    operation.report(registers_);
}

uint64_t Processor::read_register(SpecialRegister name) {
    if (name == SpecialRegister::Ar) {
        require_vector_core("get_ar");
        return vector_.read_ar();
    }
    if (name == SpecialRegister::SystemCounter) {
        return static_cast<uint64_t>(static_cast<double>(issue_.own_time()) * settings_.system_counter_mhz /
                                     settings_.clock_mhz);
    }
    if (name == SpecialRegister::MergeStatus && unreported_) take_report(*std::exchange(unreported_, nullptr));
    return registers_[name];
}

void Processor::write_register(SpecialRegister name, uint64_t value) {
    registers_[name] = value;
    issue_.task().tell(RegisterWritten{issue_.core(), issue_.site(), name, value});
    if (name != SpecialRegister::FixpipeConfig || value >> 63 == 0 || !issue_.core().is_cube) return;
    // The flags that earlier instructions flip must be cleared too, so those instructions end first.
    for (const Pipe pipe : {Pipe::M, Pipe::FIX}) issue_.drain(pipe);
    issue_.flags().unit_flags().clear();
}

void Processor::require_vector_core(std::string_view what) const {
    if (issue_.core().is_cube) throw wrong_core(what, Pipe::V, issue_.core());
}

void Processor::begin_vector_function() {
    require_vector_core("a vector function");
    vector_.begin();
}

void Processor::call_threads(const isa::ThreadFunction& function, isa::Dim3 size,
                             std::span<const std::byte> arguments) {
    require_vector_core("a SIMT function");
    if (vector_.recording())
        throw Fault(FaultKind::IllegalInstruction, "a vector function cannot call a SIMT function");
    const uint64_t plane = uint64_t{size.x} * size.y;
    if (const auto why = settings_.simt->why_too_many(function, plane > UINT32_MAX ? plane : count_of(size)))
        throw Fault(FaultKind::IllegalInstruction, *why);

    const Launch& launch = issue_.task().launch;
    const uint32_t index = registers_[SpecialRegister::BlockIndex];
    const isa::Dim3 grid = launch.threads ? launch.grid : isa::Dim3{launch.blocks};
    std::vector<std::max_align_t> copy(arguments.size() / sizeof(std::max_align_t) + 1);
    std::ranges::copy(arguments, reinterpret_cast<std::byte*>(copy.data()));
    auto block = std::make_shared<ThreadBlock>(
        ThreadBlock{&function, size, index_in(grid, index), grid, std::move(copy), registers_});
    issue_.spend(settings_.scalar.vector_function_cycles);
    issue_.count_instruction();
    issue_.push(Pipe::V, {issue_.site(), ThreadsCall{std::move(block)}});
}

// Not inline, so that record() keeps its operands in registers.
[[gnu::noinline]] isa::Value Processor::record_slowly(const isa::Site* site, uint64_t form, uint64_t a_and_b,
                                                      uint64_t c_and_mask, uint64_t scalar, uint64_t address) {
    issue_.go_to(calls_.complete(site));
    return vector_.record({form, a_and_b, c_and_mask, scalar, address});
}

void Processor::settle() {
    if (vector_.recording()) return vector_.execute_recording();
    for (const Pipe pipe : issue_.core().queued_pipes()) issue_.drain(pipe);
    issue_.drain(Pipe::S);
}

void Processor::enter() {
    if (!local_.has_room_for_call()) {
        issue_.go_to(calls_.outermost());
        throw Fault(FaultKind::Runaway,
                    fmt::format("the stack overflows, {} calls deep inside this one", calls_.depth()));
    }
    calls_.enter(issue_.site());
}

void Processor::long_loop(uint64_t iterations) {
    issue_.check_loop(iterations);
    // It may be polling, and then what it waits for needs time to happen.
    if (accesses_.take_cache_hit()) issue_.catch_up();
}

}  // namespace davsim::model
