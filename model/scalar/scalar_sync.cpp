// How the scalar unit issues flags, locks and barriers. S has no queue, so what names it happens here and now.
#include <algorithm>

#include "model/clock.h"
#include "model/scalar/scalar_unit.h"

namespace davsim::model {

using isa::Fault;
using isa::FaultKind;
using isa::Pipe;
using isa::ScalarOp;

bool ScalarUnit::synchronise(ScalarOp op, std::span<const uint64_t> operands) {
    Signals& signals = core_.signals;
    switch (op) {
        case ScalarOp::SetFlag:
        case ScalarOp::WaitFlag: {
            const Flag flag = signals.flag(operands[0], operands[1], operands[2]);
            core_.chip.checkers.flag_issued(core_.id, site_, flag, op == ScalarOp::SetFlag);
            op == ScalarOp::SetFlag ? post(flag.from, flag) : wait_for(flag.to, flag);
            break;
        }
        case ScalarOp::SetMemoryFlag:
        case ScalarOp::WaitMemoryFlag: {
            const Flag flag = signals.memory_flag(operands[0], operands[1], operands[2], operands[3]);
            const bool sets = op == ScalarOp::SetMemoryFlag, is_virtual = operands[4] != 0;
            core_.chip.checkers.flag_issued(core_.id, site_, flag, sets);
            if (sets && !is_virtual) {
                armed_.emplace_back(flag, site_);
            } else {
                sets ? post(flag.from, flag) : wait_for(flag.to, flag);
            }
            break;
        }
        case ScalarOp::GetBuffer: {
            const Pipe pipe = signals.pipe(operands[0]);
            const BufferTicket ticket = signals.ticket_to_get(operands[1]);
            if (const bool blocks = operands[2] == 0; blocks) wait_for(pipe, ticket);
            break;
        }
        case ScalarOp::ReleaseBuffer: {
            const Pipe pipe = signals.pipe(operands[0]);
            post(pipe, signals.ticket_to_release(pipe, operands[1]));
            break;
        }
        case ScalarOp::SetCrossCore: {
            const auto mode = static_cast<CrossCoreMode>(operands[1]);
            if (mode > CrossCoreMode::CubeAndVectors || (mode == CrossCoreMode::VectorPair && core_.id.is_cube)) {
                throw Fault(FaultKind::IllegalInstruction,
                            fmt::format("a {} core has no cross-core mode {}", core_.id.kind(), operands[1]));
            }
            post(signals.pipe(operands[0]), CrossCoreSet{mode, signals.counter(false, operands[2]).id});
            break;
        }
        case ScalarOp::SetIntraBlock:
            post(signals.pipe(operands[0]),
                 CrossCoreSet{CrossCoreMode::OnePeer, signals.counter(true, operands[1]).id});
            break;
        case ScalarOp::WaitCrossCore:
        case ScalarOp::WaitIntraBlock:
            wait_for(signals.pipe(operands[0]), signals.counter(op == ScalarOp::WaitIntraBlock, operands[1]));
            break;
        case ScalarOp::PipeBarrier: barrier(operands[0]); break;
        default: return false;
    }
    return true;
}

void ScalarUnit::post(Pipe pipe, const Post& what) {
    if (pipe != Pipe::S) return push(pipe, {site_, what});
    catch_up();
    const Command command{site_, what};
    if (profiler_) profiler_->issued({core_.id, pipe}, command);
    core_.signals.post(what, core_.posting(pipe, command, now()));
}

void ScalarUnit::wait_for(Pipe pipe, const Wait& what) {
    const Command command{site_, what};
    if (const auto* ticket = std::get_if<BufferTicket>(&what)) core_.signals.expect(*ticket);
    if (pipe != Pipe::S) return push(pipe, command);
    awaited_ = what;
    wait_until(core_.signals.news_for(pipe), [&] { return core_.try_wait(pipe, command); });
    if (profiler_) profiler_->issued({core_.id, pipe}, command);
}

void ScalarUnit::barrier(uint64_t pipe) {
    if (pipe == static_cast<uint64_t>(Pipe::All)) {
        for (const auto& queue : pipes_) drain(*queue);
        core_.chip.checkers.drained(core_.id);
        if (profiler_) profiler_->drained({core_.id, Pipe::All}, site_);
    } else if (core_.signals.pipe(pipe) == Pipe::S) {
        throw Fault(FaultKind::IllegalInstruction, "pipe_barrier(PIPE_S) is illegal; scalar code is always in order");
    } else {
        push(core_.signals.pipe(pipe), {site_, Barrier{}});
    }
}

// Sets the flags that hset_flag left for the instruction just issued.
void ScalarUnit::post_armed_flags(Pipe pipe, const isa::Footprint& footprint) {
    const auto touches = [&](isa::Space space) {
        const auto there = [&](const isa::Region& region) { return region.memory.space == space; };
        return std::ranges::any_of(footprint.reads, there) || std::ranges::any_of(footprint.writes, there);
    };
    const auto due = [&](const auto& armed) { return armed.first.from == pipe && touches(armed.first.memory); };
    for (const auto& armed : armed_) {
        if (due(armed)) push(pipe, {armed.second, Post{armed.first}});
    }
    std::erase_if(armed_, due);
}

// The flags that earlier instructions flip must be cleared too, so those instructions end first.
void ScalarUnit::clear_unit_flags() {
    for (const Pipe pipe : {Pipe::M, Pipe::FIX}) {
        drain(queue_of(pipe));
        if (profiler_) profiler_->drained({core_.id, pipe}, site_);
    }
    core_.unit_flags.clear();
}

// This stands in for the flags that the vendor's compiler would have put before the access.
void ScalarUnit::wait_for_conflicts(Place place, uint64_t bytes, Access access) {
    for (const auto& pipe : pipes_) {
        const auto clear = [&] {
            return !pipe->conflicts_with(place.space, place.address, bytes,
                                         access == Access::Write || access == Access::Atomic);
        };
        if (!clear()) wait_on(*pipe, name_of(pipe->pipe()), clear);
    }
}

}  // namespace davsim::model
