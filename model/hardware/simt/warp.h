// Up to 32 threads. They run one after another, each for a stretch, and their traces are then merged into the
// instructions that a card would have run for them in lockstep.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/hardware/simt/thread_runner.h"

namespace davsim::model {

class Warp {
public:
    // A thread runs ahead of its warp's time by at most this many steps and accesses.
    static constexpr size_t kStretch = 96;

    // Forgets the last block, and keeps the memory that its threads had.
    void start(uint32_t index, uint32_t threads);

    // Gives its next instructions, perhaps none. They last until the next call for any warp. Throws ThreadFault.
    std::span<const WarpInstruction> advance(ThreadRunner& runner, Cycles now);

    LaneMask lanes() const { return lanes_; }
    // Those whose every instruction has been given out.
    LaneMask ended() const { return ended_; }
    // Whether some thread has neither ended nor come to a barrier.
    bool can_advance() const { return (ended_ | at_barrier_) != lanes_; }
    // Adds where its threads wait at barriers, and lets them go on.
    void pass_barrier(std::vector<BarrierReleased::Arrival>& arrivals);

private:
    struct Thread {
        ThreadContext context;
        // What it did ahead of the others, of which the first `merged` entries have been given out since.
        std::vector<TraceEntry> ahead;
        size_t merged = 0;
    };

    struct Traces {
        std::array<const TraceEntry*, isa::kWarpLanes> next, end;
        LaneMask fresh = 0;  // those that are not in a thread's `ahead`
    };

    void run_threads(ThreadRunner& runner, Cycles now, Traces& traces);
    size_t merge(Traces& traces);
    LaneMask leaders(const Traces& traces);
    void meet(const Traces& traces, LaneMask lanes);
    void keep_rest(const Traces& traces, LaneMask lanes);

    uint32_t index_ = 0;
    LaneMask lanes_ = 0;
    LaneMask returned_ = 0;  // from their function, though some of their trace may be left
    LaneMask ended_ = 0;
    LaneMask waiting_ = 0;  // for the merge to come to their last entry, or at a barrier
    LaneMask at_barrier_ = 0;
    std::vector<BarrierReleased::Arrival> arrivals_;
    std::array<Thread, isa::kWarpLanes> threads_;
};

}  // namespace davsim::model
