// Says where a kernel gets second buffers: in Matmul's tiling, from its queues, or by hand.
#pragma once

#include "model/observers/advice/retimer.h"

namespace davsim::model {

// A wait that only keeps a buffer from being filled too early, and what races without it.
struct Reuse {
    const isa::Site* wait;
    std::vector<Race> races;  // at least one
};

// There is at least one reuse.
Proposal second_buffers_for(std::span<const Reuse> reuses, const Script& script, Cycles saved);

}  // namespace davsim::model
