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
            const Cycles stop = std::min(end, (start / slice_ + 1) * slice_);
            busy_[start / slice_] += stop - start;
            start = stop;
        }
    }

    // In slices of slice_for(horizon), up to `end`.
    std::vector<Cycles> slices(Cycles end, Cycles horizon) {
        widen_for(horizon);
        std::vector<Cycles> slices(busy_.begin(), busy_.begin() + (end + slice_ - 1) / slice_);
        if (end % slice_ != 0) slices.back() = std::min(slices.back(), end % slice_);
        return slices;
    }

private:
    void widen_for(Cycles end) {
        for (; slice_ * kSlices < end; slice_ *= 2) {
            for (size_t at = 0; at < kSlices; ++at)
                busy_[at] = at < kSlices / 2 ? busy_[2 * at] + busy_[2 * at + 1] : 0;
        }
    }

    Cycles slice_ = 1;
    std::vector<Cycles> busy_ = std::vector<Cycles>(kSlices);
};

}  // namespace davsim::model
