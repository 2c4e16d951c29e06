// Finds the plain loads with which threads look at what others update: the first guess of a compare-and-swap loop, the
// test before an atomic maximum, and a poll. Each is followed by an update or a load of the very same addresses.
#pragma once

#include <array>
#include <span>

#include "model/observers/tracing/lanes.h"

namespace davsim::model {

// For one warp.
class PeekFinder {
public:
    // Calls `found(site)` for each.
    template <typename Found>
    void follow(std::span<const WarpInstruction> instructions, Found found) {
        // The latest first. An update may have loaded its operands since.
        std::array<WarpInstruction, 3> loads = {last_};
        loads[0].addresses = addresses_.data();
        for (const WarpInstruction& next : instructions) {
            if (!is_access(next.action)) continue;
            const size_t reach = next.action == WarpAction::Atomic ? loads.size() : next.action == WarpAction::Load;
            for (const WarpInstruction& load : std::span(loads).first(reach)) {
                if (comes_back_to(next, load)) found(load.site);
            }
            loads = next.action == WarpAction::Load ? decltype(loads){next, loads[0], loads[1]} : decltype(loads){};
        }
        last_ = loads[0];
        if (last_.lanes != 0 && last_.addresses != addresses_.data())
            for_each_lane(last_.lanes, [&](uint32_t lane) { addresses_[lane] = last_.addresses[lane]; });
    }

private:
    static bool comes_back_to(const WarpInstruction& next, const WarpInstruction& load) {
        LaneMask lanes = next.lanes;
        if ((lanes & ~load.lanes) != 0 || next.space != load.space) return false;
        // A byte is updated through the word that holds it.
        const auto is_same = [&](uint32_t lane) {
            return next.action == WarpAction::Atomic ? load.addresses[lane] - next.addresses[lane] < next.bytes
                                                     : load.addresses[lane] == next.addresses[lane];
        };
        while (lanes != 0 && is_same(std::countr_zero(lanes))) lanes &= lanes - 1;
        return lanes == 0;
    }

    WarpInstruction last_{};  // its last access, if that was a load
    std::array<uint64_t, isa::kWarpLanes> addresses_{};
};

}  // namespace davsim::model
