// The part of Profiler that shows what went wrong: where a failure left each pipe, and when races happened.
#include "model/observers/profile/profiler.h"

namespace davsim::model {

void Profiler::break_off(const LaunchResult& result) {
    const Cycles end = result.cycles;
    for (const CoreResult& core : result.cores) {
        const PipeId vector{core.id, isa::Pipe::V};
        const std::optional<uint32_t> threads = track_of(vector).running_threads;
        if (!threads) continue;
        now_ = track_of(vector).taken.end();
        keep_busy(vector, *threads, end);
        threads_.end(core.id, end - now_);
    }
    timeline_.fail(end);

    for (const CoreResult& core : result.cores) {
        bool has_stuck_pipe = false;
        for (const isa::Pipe pipe : core.id.queued_pipes()) has_stuck_pipe |= leave_at_head({core.id, pipe}, end);
        const PipeId scalar{core.id, isa::Pipe::S};
        if (leave_at_head(scalar, end)) continue;
        // S tells of a wait for another pipe only when that is over.
        const CoreTrack& track = cores_[core.id.index()];
        const bool is_deadlocked = has_stuck_pipe && result.findings.front().kind == FindingKind::Deadlock;
        if (track.in_block && (track_of(scalar).accounted < end || is_deadlocked))
            leave_waiting(scalar, table_.of_scalar_wait(track.scalar_site), end);
    }
}

// True if the command at the head of its queue has been holding it up.
bool Profiler::leave_at_head(PipeId pipe, Cycles end) {
    Track& track = track_of(pipe);
    if (track.issued.empty() || track.running_threads || track.accounted > end) return false;
    const Queued& head = track.issued.front();
    wait_for_issue(track);
    // Work waits only for unit flags. If it has not had to, it is what faulted.
    if (!head.is_wait && track.accounted == end) return false;
    leave_waiting(pipe, head.instruction, end);
    return true;
}

void Profiler::leave_waiting(PipeId pipe, uint32_t instruction, Cycles end) {
    Track& track = track_of(pipe);
    const Cycles start = std::min(std::exchange(track.accounted, end), end);
    if (start < end) track.stalls[Idleness::Failure] += end - start;
    totals_of(pipe, instruction).stall_cycles += end - start;
    timeline_.leave_waiting(pipe, {start, end, instruction, true});
}

// The hardware's findings name their pipes in words.
Mark Profiler::mark_failure(const LaunchResult& result) {
    Mark mark{result.findings.front()};
    for (size_t index = 0; index < mark.finding.sites.size(); ++index) {
        const FindingSite& site = mark.finding.sites[index];
        for (const PipeId pipe : listed_pipes(result)) {
            if (name_of(pipe.pipe) != site.pipe || pipe.core.name() != site.core) continue;
            const PipeTimeline& timeline = timeline_.of(pipe);
            const bool is_stuck = mark.finding.kind == FindingKind::Deadlock && timeline.waits_at;
            mark.sites.push_back(
                {index, pipe.index(), is_stuck ? timeline.spans.back().start : result.cycles, result.cycles});
        }
    }
    return mark;
}

Mark Profiler::mark_race(const TimedFinding& race, Cycles end) {
    Mark mark{race.finding};
    for (const auto& [index, execution] : race.executions) {
        const Mark::Site site{index, execution.pipe.index(), execution.start, std::min(execution.end, end)};
        mark.sites.push_back(site);
        const std::optional<uint32_t> instruction = table_.of_work(execution.pipe.pipe, execution.site);
        if (instruction && site.start < site.end)
            timeline_.restore(site.pipe, {site.start, site.end, *instruction, false});
    }
    return mark;
}

}  // namespace davsim::model
