// Walks the lanes of a warp's instruction.
#pragma once

#include <algorithm>
#include <bit>

#include "model/base/chip/memories.h"
#include "model/base/events/thread_events.h"

namespace davsim::model {

inline constexpr LaneMask kAllLanes = ~LaneMask{0};

template <typename Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<uint32_t>(std::countr_zero(lanes)));
}

inline uint32_t first_thread_of(uint32_t warp, LaneMask lanes) {
    return warp * isa::kWarpLanes + std::countr_zero(lanes);
}

inline bool is_uniform(LaneMask lanes, const uint64_t* values) {
    const uint64_t first = values[std::countr_zero(lanes)];
    while (lanes != 0 && values[std::countr_zero(lanes)] == first) lanes &= lanes - 1;
    return lanes == 0;
}

constexpr bool is_access(WarpAction action) {
    return action == WarpAction::Load || action == WarpAction::Store || action == WarpAction::Atomic;
}

// The rest is for accesses.

constexpr AccessKind kind_of(WarpAction action) {
    if (action == WarpAction::Load) return AccessKind::Read;
    return action == WarpAction::Store ? AccessKind::Write : AccessKind::Atomic;
}

// It may serve to watch or to set a flag.
inline bool is_volatile(const WarpInstruction& access) {
    return (access.flags & (isa::kAccessVolatile | isa::kAccessUncached)) != 0;
}

// From the first byte that any lane touches to the last.
struct Hull {
    explicit Hull(const WarpInstruction& access) {
        for_each_lane(access.lanes, [&](uint32_t lane) {
            begin = std::min(begin, access.addresses[lane]);
            end = std::max(end, access.addresses[lane]);
        });
        end += access.bytes;
    }

    uint64_t begin = UINT64_MAX, end = 0;
};

// Whether all lanes take part, and each goes on where the one before it ends.
inline bool is_one_run(const WarpInstruction& access) {
    if (access.lanes != kAllLanes) return false;
    uint64_t differences = 0, expected = access.addresses[0];
    for (uint32_t lane = 0; lane < isa::kWarpLanes; ++lane, expected += access.bytes)
        differences |= access.addresses[lane] ^ expected;
    return differences == 0;
}

}  // namespace davsim::model
