// How the scalar unit runs its own instructions and issues the other pipes'.
#include <algorithm>

#include "isa/decode.h"
#include "isa/ub/decoders.h"
#include "model/pipes/paths.h"
#include "model/scalar/scalar_unit.h"

namespace davsim::model {
namespace {

using isa::Fault;
using isa::FaultKind;
using isa::Pipe;
using isa::ScalarOp;

Fault wrong_core(std::string_view what, Pipe pipe, CoreId core) {
    return {FaultKind::IllegalInstruction,
            fmt::format("{} needs a {} core's {} pipe, and this is a {} core; check the kernel's type, or guard the "
                        "call with ASCEND_IS_{} or __DAV_{}__",
                        what, core.is_cube ? "vector" : "cube", name_of(pipe), core.kind(),
                        core.is_cube ? "AIV" : "AIC", core.is_cube ? "VEC" : "CUBE")};
}

}  // namespace

uint64_t ScalarUnit::issue(ScalarOp op, std::span<const uint64_t> operands) {
    const bool polls = std::exchange(polling_, false);
    if (op == ScalarOp::Trap) throw Fault(FaultKind::Trap, "the kernel trapped");
    if (op != ScalarOp::ReadRegister && recorder_.recording()) {
        throw Fault(
            FaultKind::IllegalInstruction,
            "a vector function cannot copy, synchronise pipes or write special registers; move this outside it");
    }
    spend(settings_.scalar.issue_cycles);
    ++result_.instructions;
    switch (op) {
        case ScalarOp::ReadRegister: {
            const isa::SpecialRegister name = isa::SpecialRegisters::named(operands[0]);
            if (name != isa::SpecialRegister::Ar) return read_register(name);
            if (core_.id.is_cube) throw wrong_core("get_ar", Pipe::V, core_.id);
            if (recorder_.recording()) {
                execute_recording();
            } else {
                drain(queue_of(Pipe::V));
                if (profiler_) profiler_->drained({core_.id, Pipe::V}, site_);
            }
            core_.chip.data.catch_up();
            return core_.memories.squeeze().ar;
        }
        case ScalarOp::WriteRegister: {
            const isa::SpecialRegister name = isa::SpecialRegisters::named(operands[0]);
            registers_[name] = operands[1];
            if (name == isa::SpecialRegister::FixpipeConfig && operands[1] >> 63 != 0 && core_.id.is_cube)
                clear_unit_flags();
            break;
        }
        case ScalarOp::InvalidateCache: {
            const auto address = operands[1] != 0 ? std::nullopt : std::optional(isa::without_hint(operands[0]));
            address ? cache_.invalidate(*address) : cache_.clear();
            core_.chip.checkers.cache_flushed(core_.id, address);
            break;
        }
        case ScalarOp::DiscardCache:
            cache_.clear();
            core_.chip.checkers.cache_discarded(core_.id, site_);
            break;
        case ScalarOp::BypassCache: uncached_address_ = isa::without_hint(operands[0]); break;
        case ScalarOp::Prefetch: cache_.load(isa::without_hint(operands[0]), 1); break;
        case ScalarOp::DataBarrier:
            spend(settings_.scalar.gm_store_cycles);
            wait_for_stores();
            core_.chip.checkers.stores_finished(core_.id);
            break;
        case ScalarOp::SetAddresses: isa::set_addresses({"set_va_reg_sb", operands}, registers_); break;
        default:
            if (!synchronise(op, operands)) issue_operation(op, operands, polls);
    }
    return 0;
}

void ScalarUnit::issue_operation(ScalarOp op, std::span<const uint64_t> operands, bool polls) {
    OperationCall operation = isa::decode(op, operands, registers_);
    if (!operation) {
        throw Fault(FaultKind::Unsupported, fmt::format("davsim lacks scalar instruction {}", static_cast<int>(op)));
    }
    const PathInfo& path = info(operation->work.path);
    if (path.on_cube != core_.id.is_cube) throw wrong_core(path.subject, path.pipe, core_.id);
    const uint64_t gm_address = path.reaches_gm ? operands[op == ScalarOp::FixpipeToGm ? 0 : 1] : 0;
    push(path.pipe, {site_, operation, polls, isa::bypasses_l2(gm_address)});
    if (!armed_.empty()) post_armed_flags(path.pipe, operation->footprint);
    if (op == ScalarOp::MergeLists) unreported_ = operation;
    // The transposes that follow are decoded as they are issued, and need the addresses by then.
    if (op == ScalarOp::LoadAddresses) take_report(operation);
}

void ScalarUnit::take_report(OperationCall& operation) {
    drain(queue_of(Pipe::V));
    if (profiler_) profiler_->drained({core_.id, Pipe::V}, site_);
    std::exchange(operation, nullptr)->report(registers_);
}

uint64_t ScalarUnit::read_register(isa::SpecialRegister name) {
    if (name == isa::SpecialRegister::MergeStatus && unreported_) take_report(unreported_);
    if (name != isa::SpecialRegister::SystemCounter) return registers_[name];
    return static_cast<uint64_t>(static_cast<double>(now() + lead()) * settings_.system_counter_mhz /
                                 settings_.clock_mhz);
}

QueuedPipe& ScalarUnit::queue_of(Pipe pipe) const { return **std::ranges::find(pipes_, pipe, &QueuedPipe::pipe); }

void ScalarUnit::push(Pipe pipe, Command command) {
    QueuedPipe& queue = queue_of(pipe);
    held_ = std::move(command);
    spare_misses_ = 0;
    wait_on(queue, "full queue", [&] { return !queue.full(); });
    queue.push(*std::exchange(held_, std::nullopt));
}

void ScalarUnit::drain(QueuedPipe& pipe) {
    wait_on(pipe, name_of(pipe.pipe()), [&] { return pipe.idle(); });
}

void ScalarUnit::begin_vector_function() {
    if (core_.id.is_cube) throw wrong_core("a vector function", Pipe::V, core_.id);
    recorder_.begin(site_);
}

// Not inline, so that record() keeps its operands in registers.
[[gnu::noinline]] isa::Value ScalarUnit::record_slowly(const isa::Site* site, uint64_t form, uint64_t a_and_b,
                                                       uint64_t c_and_mask, uint64_t scalar, uint64_t address) {
    site_ = calls_.complete(site);
    return record(std::bit_cast<isa::VectorInstruction>(InstructionWords{form, a_and_b, c_and_mask, scalar, address}));
}

void ScalarUnit::end_vector_function() {
    if (!recorder_.end()) return;
    if (recorder_.partly_executed()) execute_recording();
    std::shared_ptr<const VectorFunction> function;
    try {
        function = core_.chip.vector_functions.prepare(recorder_.result());
    } catch (const Fault& fault) {
        blame_vector_instruction(fault);
        throw;
    }
    spend(settings_.scalar.vector_function_cycles);
    ++result_.instructions;
    site_ = function->site;
    recorder_.release();
    const Cycles cycles = function->cycles;
    push(Pipe::V, {site_, VectorCall{std::move(function), cycles, registers_.ctrl(), recorder_.partly_executed()}});
}

// Brings UB up to date with the vector function that is being recorded, once all before it on V is done.
void ScalarUnit::execute_recording() {
    drain(queue_of(Pipe::V));
    if (profiler_) profiler_->drained({core_.id, Pipe::V}, site_);
    core_.chip.data.catch_up();
    try {
        recorder_.execute_so_far(core_.memories.ub(), registers_.ctrl(), core_.memories.squeeze(),
                                 core_.chip.checkers.watch(core_.id, recorder_.result()));
    } catch (const Fault& fault) {
        blame_vector_instruction(fault);
        throw;
    }
}

void ScalarUnit::blame_vector_instruction(const Fault& fault) {
    faulting_pipe_ = Pipe::V;
    site_ = recorder_.result().sites.at(fault.instruction);
}

}  // namespace davsim::model
