#include "model/pipes/operation_pipe.h"

#include "model/pipes/paths.h"

namespace davsim::model {

std::optional<Slot> OperationPipe::try_start(const Command& command) {
    const isa::Operation& operation = *std::get<OperationCall>(command.action);
    const Settings& settings = core().chip.settings;
    const PathInfo& path = info(operation.work.path);
    check_bounds(operation);
    check_length(operation);
    Cycles through = 0;
    if (operation.unit_flag != isa::UnitFlag::Off) {
        const std::optional<Cycles> ready = core().unit_flags.ready_at(operation);
        if (!ready) return std::nullopt;
        through = *ready + 1;
    }

    const GmTraffic traffic = path.reaches_gm ? traffic_of(command) : GmTraffic{};
    const double cycles =
        command.ideal ? ideal_cycles(operation.work, settings) : holding_cycles(operation.work, traffic, settings);
    const Cycles unhindered = now() + static_cast<Cycles>(std::ceil(cycles));
    through = std::max(through, unhindered);
    if (path.reaches_gm) {
        through = std::max(through, core().chip.gm.transfer(traffic));
        if (settings.gm.one_way_at_a_time) through = std::max(through, core().gm_link.book(cycles));
    }
    const Cycles latency = settings.path(path.path).latency + (traffic.misses > 0 ? settings.gm.hbm_latency : 0);
    const Cycles done = std::max(through + latency, work_done());
    if (pipe() != isa::Pipe::V) take_ub_banks(operation, through);

    if (operation.unit_flag == isa::UnitFlag::CheckAndFlip) {
        core().unit_flags.flip(operation, done);
        core().signals.news_for(pipe() == isa::Pipe::M ? isa::Pipe::FIX : isa::Pipe::M).notify(sc_core::SC_ZERO_TIME);
    }
    core().chip.checkers.started(lane(), command.site, operation, command.polls);
    return Slot{unhindered, through, done};
}

void OperationPipe::finish(const Command& command) {
    const auto& call = std::get<OperationCall>(command.action);
    const isa::Operation& operation = *call;
    const Effects effects = core().chip.launch.effects;
    if (effects == Effects::None) return;
    if (effects != Effects::AllButMmad || operation.work.path != isa::Path::Mmad)
        core().chip.data.defer(core().memories, call);
    if (operation.learns_from_data()) core().chip.data.catch_up();
    core().chip.checkers.finished(lane(), command.site, operation);
}

GmTraffic OperationPipe::traffic_of(const Command& command) const {
    const isa::Operation& operation = *std::get<OperationCall>(command.action);
    if (core().chip.settings.skip == Skip::Timing) return {};
    GmTraffic traffic = core().chip.gm.cache().serve(operation, command.bypasses_l2, command.gm_copy);
    if (command.ideal) {
        for (uint64_t* bytes : {&traffic.bytes, &traffic.hbm_read_bytes})
            *bytes = std::min(*bytes, operation.work.bytes);
    }
    return traffic;
}

void OperationPipe::take_ub_banks(const isa::Operation& operation, Cycles until) const {
    const uint64_t bytes = operation.work.bytes / (operation.work.both_vector_cores ? 2 : 1);
    operation.footprint.for_each_in(isa::Space::UB, [&](const isa::Region& region, bool /*written*/) {
        core().memories.ub_traffic(region.memory).add(pipe(), bytes, now(), until);
    });
}

void OperationPipe::check_length(const isa::Operation& operation) const {
    const double cycles = ideal_cycles(operation.work, core().chip.settings);
    if (cycles <= static_cast<double>(core().chip.settings.limits.block_cycles)) return;
    throw isa::Fault(isa::FaultKind::Runaway,
                     fmt::format("{} would take {:.0f} cycles, more than limits.block_cycles allows; check the loop "
                                 "registers",
                                 info(operation.work.path).subject, cycles));
}

void OperationPipe::check_bounds(const isa::Operation& operation) const {
    const auto check = [&](const std::vector<isa::Region>& regions, const char* verb) {
        for (const isa::Region& region : regions) {
            core().memories.check(region.memory, region.address, region.extent(),
                                  {info(operation.work.path).subject, verb});
        }
    };
    check(operation.footprint.reads, "reads");
    check(operation.footprint.writes, "writes");
}

}  // namespace davsim::model
