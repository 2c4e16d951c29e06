// How the scalar unit runs its own instructions and issues the other pipes'.
#include "model/scalar/scalar_unit.h"

namespace davsim::model {
namespace {

using isa::Fault;
using isa::FaultKind;
using isa::Pipe;
using isa::ScalarOp;

}  // namespace

uint64_t ScalarUnit::issue(ScalarOp op, std::span<const uint64_t> operands) {
    if (op == ScalarOp::Trap) throw Fault(FaultKind::Trap, "the kernel trapped");
    if (op != ScalarOp::ReadRegister && recorder_.recording()) {
        throw Fault(
            FaultKind::IllegalInstruction,
            "a vector function cannot copy, synchronise pipes or write special registers; move this outside it");
    }
    spend(settings_.scalar.issue_cycles);
    ++result_.instructions;
    switch (op) {
        case ScalarOp::ReadRegister: return read_register(isa::SpecialRegisters::named(operands[0]));
        case ScalarOp::WriteRegister: registers_[isa::SpecialRegisters::named(operands[0])] = operands[1]; break;
        case ScalarOp::SetFlag:
        case ScalarOp::WaitFlag:
        case ScalarOp::GetBuffer:
        case ScalarOp::ReleaseBuffer: synchronise(op, operands); break;
        case ScalarOp::PipeBarrier: barrier(operands[0]); break;
        case ScalarOp::CopyGmToUb:
            push(Pipe::MTE2, {site_, registers_.decode_copy(isa::Copy::Direction::GmToUb, operands)});
            break;
        case ScalarOp::CopyUbToGm:
            push(Pipe::MTE3, {site_, registers_.decode_copy(isa::Copy::Direction::UbToGm, operands)});
            break;
        case ScalarOp::InvalidateCache:
            operands[1] != 0 ? cache_.clear() : cache_.invalidate(isa::without_hint(operands[0]));
            break;
        default:
            throw Fault(FaultKind::Unsupported,
                        fmt::format("davsim lacks scalar instruction {}", static_cast<int>(op)));
    }
    return 0;
}

uint64_t ScalarUnit::read_register(isa::SpecialRegister name) const {
    if (name != isa::SpecialRegister::SystemCounter) return registers_[name];
    return static_cast<uint64_t>(static_cast<double>(now() + lead()) * settings_.system_counter_mhz /
                                 settings_.clock_mhz);
}

QueuedPipe& ScalarUnit::queue_of(Pipe pipe) const {
    return pipe == Pipe::V ? pipes_.vector : pipe == Pipe::MTE2 ? pipes_.mte2 : pipes_.mte3;
}

void ScalarUnit::push(Pipe pipe, Command command) {
    QueuedPipe& queue = queue_of(pipe);
    awaited_ = &queue;
    held_ = std::move(command);
    wait_until(queue.progress(), [&] { return !queue.full(); });
    queue.push(*std::exchange(held_, std::nullopt));
}

void ScalarUnit::drain(QueuedPipe& pipe) {
    awaited_ = &pipe;
    wait_until(pipe.progress(), [&] { return pipe.idle(); });
}

// S has no queue, so what names it happens here and now.
void ScalarUnit::synchronise(ScalarOp op, std::span<const uint64_t> operands) {
    Signals& signals = core_.signals;
    if (op == ScalarOp::SetFlag) {
        const Flag flag = signals.flag(operands[0], operands[1], operands[2]);
        if (flag.from != Pipe::S) return push(flag.from, {site_, SetFlag{flag}});
        catch_up();
        signals.set(flag);
    } else if (op == ScalarOp::WaitFlag) {
        const Flag flag = signals.flag(operands[0], operands[1], operands[2]);
        if (flag.to != Pipe::S) return push(flag.to, {site_, WaitFlag{flag}});
        awaited_ = flag;
        wait_until(signals.news_for(Pipe::S), [&] { return signals.try_wait(flag); });
    } else if (op == ScalarOp::GetBuffer) {
        const Pipe pipe = Signals::pipe(operands[0]);
        const BufferTicket ticket = signals.ticket_to_get(operands[1]);
        if (operands[2] != 0) return;  // it does not block
        if (pipe != Pipe::S) return push(pipe, {site_, GetBuffer{ticket}});
        awaited_ = ticket;
        wait_until(signals.news_for(Pipe::S), [&] { return signals.may_get(ticket); });
    } else {
        const Pipe pipe = Signals::pipe(operands[0]);
        const BufferTicket ticket = signals.ticket_to_release(operands[1]);
        if (pipe != Pipe::S) return push(pipe, {site_, ReleaseBuffer{ticket}});
        catch_up();
        signals.release(ticket);
    }
}

void ScalarUnit::barrier(uint64_t pipe) {
    if (pipe == static_cast<uint64_t>(Pipe::All)) {
        for (QueuedPipe* queue : pipes_.all()) drain(*queue);
    } else if (Signals::pipe(pipe) == Pipe::S) {
        throw Fault(FaultKind::IllegalInstruction, "pipe_barrier(PIPE_S) is illegal; scalar code is always in order");
    } else {
        push(Signals::pipe(pipe), {site_, Barrier{}});
    }
}

void ScalarUnit::begin_vector_function() { recorder_.begin(site_); }

void ScalarUnit::record_loop(isa::VectorOp marker, uint32_t depth, uint32_t unroll) {
    // Outside a function, the loop's first instruction is the better place to complain.
    if (!recorder_.recording()) return;
    record({.op = marker,
            .variant = static_cast<uint8_t>(depth),
            .scalar = marker == isa::VectorOp::LoopNext ? unroll : 0});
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
    site_ = recorder_.result().site;
    push(Pipe::V, {site_, VectorCall{std::move(function), registers_.ctrl(), recorder_.partly_executed()}});
}

// Brings UB up to date with the vector function that is being recorded, once all before it on V is done.
void ScalarUnit::execute_recording() {
    drain(pipes_.vector);
    try {
        recorder_.execute_so_far(core_.ub.all(), registers_.ctrl());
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
