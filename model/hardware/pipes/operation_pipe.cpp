#include "model/hardware/pipes/operation_pipe.h"

#include "model/base/chip/paths.h"
#include "model/base/settings/path_timing.h"

namespace davsim::model {

std::optional<Slot> OperationPipe::try_start(const Command& command, Cycles /*issued*/) {
    const auto& call = std::get<OperationCall>(command.action);
    const isa::Operation& operation = *call.operation;
    if (task().launch.effects != Effects::TimeAlone) check_bounds(operation);
    check_length(operation);
    Cycles through = 0;
    if (operation.unit_flag != isa::UnitFlag::Off) {
        const std::optional<Cycles> ready = flags->unit_flags().ready_at(operation);
        if (!ready) return std::nullopt;
        through = *ready + 1;
    }

    const Transfer transfer = transfer_of(call);
    const Cycles now = task().now(), unhindered = now + static_cast<Cycles>(std::ceil(transfer.alone));
    through = std::max({through, unhindered, now + transfer.through});
    const Cycles done = std::max(through + call.path->latency + transfer.latency, work_done());
    if (pipe() != isa::Pipe::V) take_ub_banks(operation, through);

    if (operation.unit_flag == isa::UnitFlag::CheckAndFlip) {
        flags->unit_flags().flip(operation, done);
        flags->news_for(pipe() == isa::Pipe::M ? isa::Pipe::FIX : isa::Pipe::M).notify(sc_core::SC_ZERO_TIME);
    }
    return Slot{unhindered, through, done};
}

void OperationPipe::finish(const Command& command) {
    const auto& operation = std::get<OperationCall>(command.action).operation;
    const Effects effects = task().launch.effects;
    if (effects == Effects::All || (effects == Effects::AllButMmad && operation->work.path != isa::Path::Mmad))
        memory->apply(operation);
}

Transfer OperationPipe::transfer_of(const OperationCall& call) {
    const isa::Work& work = call.operation->work;
    if (info(work.path).reaches_gm) return memory->transfer(call);
    return {.alone = holding_cycles(work, {}, *call.path, task().settings)};
}

void OperationPipe::take_ub_banks(const isa::Operation& operation, Cycles until) {
    const uint64_t bytes = operation.work.bytes / (operation.work.both_vector_cores ? 2 : 1);
    operation.footprint.for_each_in(isa::Space::UB, [&](const isa::Region& region, bool /*written*/) {
        memory->traffic(region.memory).add(pipe(), bytes, task().now(), until);
    });
}

void OperationPipe::check_length(const isa::Operation& operation) const {
    const double cycles = ideal_cycles(operation.work, task().settings);
    if (cycles <= static_cast<double>(task().settings.limits.block_cycles)) return;
    throw isa::Fault(isa::FaultKind::Runaway,
                     fmt::format("{} would take {:.0f} cycles, more than limits.block_cycles allows; check the loop "
                                 "registers",
                                 info(operation.work.path).subject, cycles));
}

void OperationPipe::check_bounds(const isa::Operation& operation) {
    const auto check = [&](const std::vector<isa::Region>& regions, AccessKind kind) {
        for (const isa::Region& region : regions)
            memory->check(region.memory, region.address, region.extent(), {info(operation.work.path).subject, kind});
    };
    check(operation.footprint.reads, AccessKind::Read);
    check(operation.footprint.writes, AccessKind::Write);
}

}  // namespace davsim::model
