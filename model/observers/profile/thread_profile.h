// Where the cycles of SIMT functions went, as plain data. docs/reports.md defines each figure.
#pragma once

#include <vector>

#include "model/base/chip/cycles.h"
#include "model/base/results/frames.h"

namespace davsim::model {

// Sums over all warps. An instruction counts once for a warp, however many of its threads take part.
struct WarpTotals {
    struct Accesses {
        uint64_t count = 0;
        uint64_t transactions = 0;  // lines of GM, or passes over UB's banks
        uint64_t least_transactions = 0;
        uint64_t wasteful = 0;  // those with more than the least

        Accesses& operator+=(const Accesses& other);
    };

    uint64_t instructions = 0;
    uint64_t divergent = 0;  // those without some of the warp's threads
    uint64_t active_lanes = 0, live_lanes = 0;
    Cycles cycles = 0;
    Cycles waited = 0;  // for its results, or at it
    Accesses gm, ub;
    uint64_t misses = 0, collisions = 0, spills = 0;

    WarpTotals& operator+=(const WarpTotals& other);
};

// Sums over every call on every core.
struct ThreadFunctionProfile {
    struct Place {
        Frames frames;
        WarpTotals totals;
    };

    Frames frames;  // of its definition
    uint64_t calls = 0;
    Cycles cycles = 0;
    uint32_t threads = 0;  // the most of any call
    uint32_t registers = 0, cache_bytes = 0;
    std::vector<Place> places = {};  // several may be on one line
};

}  // namespace davsim::model
