// What one thread has done, from which its warp's instructions are put together again.
#pragma once

#include <bit>
#include <cstdint>

#include "model/base/events/thread_events.h"

namespace davsim::model {

template <typename Visit>
[[gnu::always_inline]] inline void each_lane_of(LaneMask lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<uint32_t>(std::countr_zero(lanes)));
}

// Among the flags of an atomic, and of one whose result nothing uses.
inline constexpr uint8_t kAccessAtomic = 1 << 6;
inline constexpr uint8_t kAccessPosted = 1 << 7;
// Among an Exchange's.
inline constexpr uint8_t kReduces = 1;

struct TraceEntry {
    struct alignas(8) Form {
        bool operator==(const Form& other) const {
            return std::bit_cast<uint64_t>(*this) == std::bit_cast<uint64_t>(other);
        }

        WarpAction action = WarpAction::Step;
        isa::Space space = isa::Space::Unknown;
        uint8_t bytes = 0;
        uint8_t flags = 0;
        uint8_t warp_op = 0;
        isa::Type type = isa::Type::None;
        bool waits = false;       // the thread has stopped, until the others that will come here have
        bool only_meets = false;  // and that is all: it is no instruction
    };

    // A warp's threads at the least position go first: those in the deepest call, then at the earliest step, and then
    // the least far into it.
    static constexpr uint64_t kPerStep = uint64_t{1} << 24, kPerCall = uint64_t{1} << 48;
    static constexpr uint64_t kOutermost = ~uint64_t{0} / kPerCall * kPerCall;

    uint64_t position;
    const void* origin;  // a step, or else a site
    uint64_t address;    // for an Exchange, its operand and its width
    uint64_t value;
    Form form;
};

}  // namespace davsim::model
