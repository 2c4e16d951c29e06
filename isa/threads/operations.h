// What the SIMT instructions compute that involve more than one thread. Values are bits, in the low end of a word.
#pragma once

#include <array>
#include <cstdint>

#include "davsim/threads.h"

namespace davsim::isa {

// What an atomic leaves where `held` was. Throws Fault for an operation that the type lacks.
uint64_t atomic_result(AtomicOp op, Type type, uint32_t count, uint64_t held, uint64_t value, uint64_t compared);

// What one thread brings to a vote, a shuffle or a reduction.
struct LaneOperands {
    uint64_t value;
    uint32_t operand;
    uint32_t width;
};

// Bit n of `active` is lane n. A shuffle from a lane that is not active gives all ones, where a card gives anything.
std::array<uint64_t, kWarpLanes> warp_results(WarpOp op, Type type, uint32_t active,
                                              const std::array<LaneOperands, kWarpLanes>& lanes);

}  // namespace davsim::isa
