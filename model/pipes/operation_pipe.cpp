#include "model/pipes/operation_pipe.h"

#include "model/pipes/paths.h"

namespace davsim::model {

std::optional<Slot> OperationPipe::try_start(const Command& command) {
    const isa::Operation& operation = *std::get<OperationCall>(command.action);
    const Settings& settings = core().chip.settings;
    const PathInfo& path = info(operation.work.path);
    check_bounds(operation);
    const double cycles = command.ideal ? ideal_cycles(operation.work, settings) : holding_cycles(operation, settings);
    if (cycles > static_cast<double>(settings.limits.block_cycles)) {
        throw isa::Fault(isa::FaultKind::Runaway,
                         fmt::format("{} would take {:.0f} cycles, more than limits.block_cycles allows; check the "
                                     "loop registers",
                                     path.subject, cycles));
    }

    const Cycles unhindered = now() + static_cast<Cycles>(std::ceil(cycles));
    Cycles through = unhindered;
    if (operation.unit_flag != isa::UnitFlag::Off) {
        const std::optional<Cycles> ready = core().unit_flags.ready_at(operation);
        if (!ready) return std::nullopt;
        through = std::max(through, *ready + 1);
    }
    if (path.reaches_gm) {
        const uint64_t bytes = command.ideal ? operation.work.bytes : gm_traffic(operation, settings);
        through = std::max(through, core().chip.gm.transfer(bytes));
    }
    const Cycles done = std::max(through + settings.path(path.path).latency, work_done());

    if (operation.unit_flag == isa::UnitFlag::CheckAndFlip) {
        core().unit_flags.flip(operation, done);
        core().signals.news_for(pipe() == isa::Pipe::M ? isa::Pipe::FIX : isa::Pipe::M).notify(sc_core::SC_ZERO_TIME);
    }
    core().chip.checkers.started(lane(), command.site, operation, command.polls);
    return Slot{unhindered, through, done};
}

void OperationPipe::finish(const Command& command) {
    const isa::Operation& operation = *std::get<OperationCall>(command.action);
    const Effects effects = core().chip.launch.effects;
    if (effects == Effects::None) return;
    if (effects != Effects::AllButMmad || operation.work.path != isa::Path::Mmad) operation.run(core().memories);
    core().chip.checkers.finished(lane(), command.site, operation);
}

void OperationPipe::check_bounds(const isa::Operation& operation) const {
    const auto check = [&](const std::vector<isa::Region>& regions, const char* verb) {
        for (const isa::Region& region : regions) {
            core().memories.checked(region.memory, region.address, region.extent(),
                                    {info(operation.work.path).subject, verb});
        }
    };
    check(operation.footprint.reads, "reads");
    check(operation.footprint.writes, "writes");
}

}  // namespace davsim::model
