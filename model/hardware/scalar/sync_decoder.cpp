#include "model/hardware/scalar/sync_decoder.h"

#include <algorithm>

namespace davsim::model {
namespace {

using isa::Fault;
using isa::FaultKind;
using isa::Pipe;
using isa::ScalarOp;

uint32_t checked_id(uint64_t id, uint64_t count, std::string_view kind) {
    if (id < count) return static_cast<uint32_t>(id);
    throw Fault(FaultKind::FlagMisuse,
                fmt::format("{} id {} is out of range; ids run from 0 to {}, and a card would take it for id {}", kind,
                            static_cast<int64_t>(id), count - 1, id % count));
}

}  // namespace

bool SyncDecoder::issue(ScalarOp op, const isa::Operands& operands) {
    switch (op) {
        case ScalarOp::SetFlag:
        case ScalarOp::WaitFlag: {
            const Flag flag = flag_of(operands.as<isa::FlagOperands>());
            op == ScalarOp::SetFlag ? set(flag.from, flag) : wait_for(flag.to, flag);
            break;
        }
        case ScalarOp::SetMemoryFlag:
        case ScalarOp::WaitMemoryFlag: {
            const auto fields = operands.as<isa::MemoryFlagOperands>();
            const Flag flag = flag_of(fields);
            if (op == ScalarOp::WaitMemoryFlag) {
                wait_for(flag.to, flag);
            } else if (fields.is_virtual != 0) {
                set(flag.from, flag);
            } else {
                announce(flag.from, Set{flag});
                armed_.emplace_back(flag, issue_.site());
            }
            break;
        }
        case ScalarOp::GetBuffer: {
            const auto fields = operands.as<isa::BufferLockOperands>();
            const Pipe pipe = pipe_of(fields.pipe);
            BufferTicket ticket = issue_.flags().locks().ticket_to_get(buffer_of(fields.id));
            ticket.non_blocking = fields.non_blocking != 0;
            ticket.non_blocking ? announce(pipe, Wait{ticket}) : wait_for(pipe, ticket);
            break;
        }
        case ScalarOp::ReleaseBuffer: {
            const auto fields = operands.as<isa::BufferLockOperands>();
            const Pipe pipe = pipe_of(fields.pipe);
            BufferTicket ticket = issue_.flags().locks().ticket_to_release(pipe, buffer_of(fields.id));
            ticket.non_blocking = fields.non_blocking != 0;
            set(pipe, ticket);
            break;
        }
        case ScalarOp::SetCrossCore: set_cross_core(operands.as<isa::SetCrossCoreOperands>()); break;
        case ScalarOp::SetIntraBlock: {
            const auto fields = operands.as<isa::CrossCoreOperands>();
            const Pipe pipe = pipe_of(fields.pipe);
            set(pipe, CrossCoreSet{CrossCoreMode::OnePeer, counter_of(true, fields.id).id});
            break;
        }
        case ScalarOp::WaitCrossCore:
        case ScalarOp::WaitIntraBlock: {
            const auto fields = operands.as<isa::CrossCoreOperands>();
            const Pipe pipe = pipe_of(fields.pipe);
            wait_for(pipe, counter_of(op == ScalarOp::WaitIntraBlock, fields.id));
            break;
        }
        case ScalarOp::PipeBarrier: barrier(operands.as<isa::PipeBarrierOperands>().pipe); break;
        default: return false;
    }
    return true;
}

Pipe SyncDecoder::pipe_of(uint64_t number) const {
    const auto named = static_cast<Pipe>(number);
    if (number > UINT8_MAX || name_of(named).empty()) {
        throw Fault(FaultKind::IllegalInstruction,
                    fmt::format("there is no pipe number {}", static_cast<int64_t>(number)));
    }
    if (named == Pipe::All) throw Fault(FaultKind::IllegalInstruction, "only pipe_barrier takes PIPE_ALL");
    const CoreId core = issue_.core();
    if (named != Pipe::S && std::ranges::count(core.queued_pipes(), named) == 0) {
        std::string own = "S";
        for (const Pipe other : core.queued_pipes()) own += fmt::format(", {}", name_of(other));
        throw Fault(FaultKind::IllegalInstruction,
                    fmt::format("a {} core has no PIPE_{}; its pipes are {}", core.kind(), name_of(named), own));
    }
    return named;
}

Flag SyncDecoder::flag_of(const isa::FlagOperands& operands) const {
    return {pipe_of(operands.from_pipe), pipe_of(operands.to_pipe),
            checked_id(operands.id, issue_.task().settings.flag_ids, "event")};
}

Flag SyncDecoder::flag_of(const isa::MemoryFlagOperands& operands) const {
    using enum isa::Space;
    constexpr uint64_t kIds = 4;
    const Flag flag{pipe_of(operands.flag.from_pipe), pipe_of(operands.flag.to_pipe),
                    checked_id(operands.flag.id, kIds, "hset_flag and hwait_flag's"),
                    static_cast<isa::Space>(operands.space)};
    const auto joins_m_and = [&](Pipe other) {
        return (flag.from == Pipe::M && flag.to == other) || (flag.from == other && flag.to == Pipe::M);
    };
    const bool operand = flag.memory == L0A || flag.memory == L0B || flag.memory == BiasTable;
    if (operand ? joins_m_and(Pipe::MTE1) : flag.memory == L0C && joins_m_and(Pipe::FIX)) return flag;
    throw Fault(
        FaultKind::IllegalInstruction,
        "hset_flag and hwait_flag guard L0A, L0B or the bias table between MTE1 and M, or L0C between M and FIX");
}

uint32_t SyncDecoder::buffer_of(uint64_t id) const {
    return checked_id(id, issue_.task().settings.buffer_ids, "buffer");
}

Counter SyncDecoder::counter_of(bool intra_block, uint64_t id) const {
    if (!intra_block) return {false, static_cast<uint32_t>(id % Counter::kIds)};
    // PTO's vector cores name the flag as the cube core does, with or without the offset.
    const uint32_t checked = checked_id(id, kVectorsPerCluster * Counter::kIds, "cross-core flag");
    return {true, issue_.core().is_cube ? checked : checked % Counter::kIds};
}

void SyncDecoder::announce(Pipe pipe, const std::variant<Set, Wait>& action) const {
    issue_.task().tell(SyncDecoded{{issue_.core(), pipe}, issue_.site(), action});
}

void SyncDecoder::set(Pipe pipe, const Set& what) {
    announce(pipe, what);
    issue_.set(pipe, what);
}

void SyncDecoder::wait_for(Pipe pipe, const Wait& what) {
    announce(pipe, what);
    issue_.wait_for(pipe, what);
}

void SyncDecoder::set_cross_core(const isa::SetCrossCoreOperands& operands) {
    const auto mode = static_cast<CrossCoreMode>(operands.mode);
    if (mode > CrossCoreMode::CubeAndVectors || (mode == CrossCoreMode::VectorPair && issue_.core().is_cube)) {
        throw Fault(FaultKind::IllegalInstruction,
                    fmt::format("a {} core has no cross-core mode {}", issue_.core().kind(), operands.mode));
    }
    set(pipe_of(operands.pipe), CrossCoreSet{mode, counter_of(false, operands.id).id});
}

void SyncDecoder::barrier(uint64_t pipe) {
    if (pipe == static_cast<uint64_t>(Pipe::All)) return issue_.drain(Pipe::All);
    if (pipe_of(pipe) == Pipe::S)
        throw Fault(FaultKind::IllegalInstruction, "pipe_barrier(PIPE_S) is illegal; scalar code is always in order");
    issue_.push(pipe_of(pipe), {issue_.site(), PipeBarrier{}});
}

void SyncDecoder::set_armed_flags(Pipe pipe, const isa::Footprint& footprint) {
    const auto due = [&](const auto& armed) {
        bool touches = false;
        footprint.for_each_in(armed.first.memory, [&](const isa::Region&, bool) { touches = true; });
        return armed.first.from == pipe && touches;
    };
    for (const auto& armed : armed_) {
        if (due(armed)) issue_.push(pipe, {armed.second, Set{armed.first}});
    }
    std::erase_if(armed_, due);
}

}  // namespace davsim::model
