// When loops let the next instruction be dispatched.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "model/base/chip/cycles.h"
#include "model/base/settings/vector_settings.h"
#include "model/vector/core/decoded.h"
#include "model/vector/core/snapshot.h"

namespace davsim::model {

class LoopPacer {
public:
    explicit LoopPacer(const LoopSettings& settings) : settings_(settings) {}

    // Passes a LoopBegin or LoopNext that dispatch reaches at `now`, and returns the cycle at which it may go on.
    Cycles pass(const Decoded& marker, Cycles now) {
        const uint8_t depth = marker.variant;
        if (depth >= loops_.size()) loops_.resize(depth + 1);
        Loop& loop = loops_[depth];
        if (marker.kind == Decoded::Kind::LoopBegin) {
            // Loops that open together are set up together.
            const bool with_outer = depth > 0 && loops_[depth - 1].is_first && loops_[depth - 1].iteration_start == now;
            if (depth > 0) loops_[depth - 1].holds_a_loop = true;
            loop = {.iteration_start = now + (with_outer ? 0 : settings_.entry_cycles),
                    .in_software = marker.count != 0,
                    .is_first = true};
            return loop.iteration_start;
        }
        // Iterations that `#pragma unroll` joins are one iteration to the hardware.
        if (++loop.joined < marker.count) return now;
        const Cycles end = now + (loop.in_software    ? settings_.software_cycles
                                  : loop.holds_a_loop ? settings_.exit_cycles
                                                      : 0);
        loop = {.iteration_start = std::max(end, loop.iteration_start + settings_.inner_interval),
                .in_software = loop.in_software};
        return loop.iteration_start;
    }

    void add_to(Snapshot& snapshot) const {
        for (const Loop& loop : loops_) {
            // A start that lies further back delays nothing, and is not now.
            snapshot.add_cycle(loop.iteration_start + settings_.inner_interval + 1);
            snapshot.add(loop.joined);
            for (const bool flag : {loop.holds_a_loop, loop.in_software, loop.is_first}) snapshot.add(flag ? 1 : 0);
        }
        snapshot.end_list();
    }

private:
    struct Loop {
        Cycles iteration_start = 0;
        uint32_t joined = 0;
        bool holds_a_loop = false;
        bool in_software = false;
        bool is_first = false;  // iteration
    };

    LoopSettings settings_;
    std::vector<Loop> loops_;  // by depth
};

}  // namespace davsim::model
