// How busy a pipe is over time, in a bounded number of slices that widen as the launch goes on.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "model/base/chip/cycles.h"

namespace davsim::model {

class Occupancy {
public:
    static constexpr size_t kSlices = 256;

    static Cycles slice_for(Cycles launch_cycles) {
        return std::bit_ceil(std::max<Cycles>(1, (launch_cycles + kSlices - 1) / kSlices));
    }

    void add(Cycles start, Cycles end) {
        widen_for(end);
        while (start < end) {
            const size_t at = start >> slice_bits_;
            const Cycles stop = std::min(end, (at + 1) << slice_bits_);
            busy_[at] += stop - start;
            start = stop;
        }
    }

    // In slices of slice_for(horizon), up to `end`.
    std::vector<Cycles> slices(Cycles end, Cycles horizon) {
        widen_for(horizon);
        const Cycles slice = Cycles{1} << slice_bits_;
        std::vector<Cycles> slices(busy_.begin(), busy_.begin() + (end + slice - 1) / slice);
        if (end % slice != 0) slices.back() = std::min(slices.back(), end % slice);
        return slices;
    }

private:
    void widen_for(Cycles end) {
        if (busy_.empty()) busy_.resize(kSlices);
        for (; kSlices << slice_bits_ < end; ++slice_bits_) {
            for (size_t at = 0; at < kSlices; ++at)
                busy_[at] = at < kSlices / 2 ? busy_[2 * at] + busy_[2 * at + 1] : 0;
        }
    }

    uint32_t slice_bits_ = 0;
    std::vector<Cycles> busy_;
};

}  // namespace davsim::model
