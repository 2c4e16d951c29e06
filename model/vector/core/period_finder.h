// Notices when a loop has brought the core back to a state that it was in before. For as long as the code goes on
// repeating, so will the schedule, and those iterations need not be run.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/vector/core/decoded.h"
#include "model/vector/core/snapshot.h"

namespace davsim::model {

// A point in a function's schedule, or the way from one to another.
struct Progress {
    uint32_t instructions = 0;  // dispatched
    Cycles cycles = 0;
};

class PeriodFinder {
public:
    explicit PeriodFinder(DecodedCode code) : code_(code) {}

    void begin_loop(uint8_t depth, uint32_t instruction);

    // After an iteration of the loop at this depth: how much can be skipped from here, which is mostly nothing. Only
    // states with equal fingerprints are compared, since snapshots are dear.
    Progress skippable(uint8_t depth, Progress at, uint64_t fingerprint,
                       const std::function<Snapshot()>& take_snapshot);

private:
    struct Checkpoint {
        Progress at;
        uint64_t fingerprint;
        Snapshot snapshot;
    };

    struct Loop {
        uint32_t begin = 0;
        std::vector<Checkpoint> checkpoints;
    };

    static bool wants_checkpoint(const Loop& loop, uint32_t instruction);
    Progress repeats_of(const Checkpoint& earlier, Progress at) const;

    DecodedCode code_;
    std::vector<Loop> loops_;  // by depth
};

}  // namespace davsim::model
