// Tells threads that take long from those that never end.
#pragma once

#include <span>

#include "model/hardware/common/task.h"
#include "model/hardware/simt/thread_runner.h"

namespace davsim::model {

// It is progress when a thread ends, a loop nears its end, or a warp comes to a part of GM for the first time. All
// warps of a launch share the limit on steps, or else each would add to the time that it takes to stop a hang.
class ThreadWatchdog {
public:
    ThreadWatchdog(Task& task, const ThreadBlock& block) : task_(task), block_(block) {}

    // Throws ThreadFault once the launch has gone too long without progress.
    void watch(uint32_t warp, std::span<const WarpInstruction> instructions, bool some_ended, Cycles now) {
        Progress& progress = task_.progress;
        if (std::exchange(*task_.launch.loop_progress, false) || some_ended) return progress.note(now);
        const Limits& limits = task_.settings.limits;
        const WarpInstruction* last = nullptr;
        uint64_t steps = 0;
        for (const WarpInstruction& each : instructions) {
            if (each.action == WarpAction::Step) steps = progress.add_idle_step();
            // Most launches never get this far, and are spared the record of where they have been.
            const bool is_watched = steps > limits.loop_iterations / 16 && each.space == isa::Space::GM;
            if (is_watched && progress.visit(each.addresses[std::countr_zero(each.lanes)])) return progress.note(now);
            if (last == nullptr || each.bytes != 0) last = &each;
        }
        const bool too_many = steps > limits.loop_iterations;
        if (last == nullptr || (!too_many && progress.cycles_without(now) <= limits.block_cycles)) return;

        const std::string thread = block_.describe(warp * isa::kWarpLanes + std::countr_zero(last->lanes));
        const std::string others =
            task_.has_blocks_left()
                ? fmt::format("; it cannot wait for a later block, since only {} run at once", task_.resident_blocks())
                : "";
        const std::string message =
            too_many ? fmt::format(
                           "{} is still in a loop, and the warps have taken {} steps with no progress{}; if it "
                           "does end, raise limits.loop_iterations",
                           thread, limits.loop_iterations, others)
                     : fmt::format(
                           "{} is still running after {} cycles with no progress{}; if it does end, raise "
                           "limits.block_cycles",
                           thread, limits.block_cycles, others);
        throw ThreadFault({isa::FaultKind::Runaway, message}, last->site);
    }

private:
    Task& task_;
    const ThreadBlock& block_;
};

}  // namespace davsim::model
