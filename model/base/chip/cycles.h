// The unit in which the model counts time.
#pragma once

#include <cmath>
#include <cstdint>

namespace davsim::model {

using Cycles = uint64_t;

inline Cycles cycles_for(uint64_t amount, double per_cycle) {
    return static_cast<Cycles>(std::ceil(static_cast<double>(amount) / per_cycle));
}

}  // namespace davsim::model
