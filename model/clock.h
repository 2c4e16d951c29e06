// Simulated time. One cycle is one unit of SystemC's time resolution, so nothing is ever rounded.
#pragma once

#include <cmath>
#include <systemc>

#include "model/results.h"

namespace davsim::model {

inline Cycles now() { return sc_core::sc_time_stamp().value(); }
inline sc_core::sc_time duration(Cycles cycles) { return sc_core::sc_time::from_value(cycles); }

inline Cycles cycles_for(uint64_t amount, double per_cycle) {
    return static_cast<Cycles>(std::ceil(static_cast<double>(amount) / per_cycle));
}

}  // namespace davsim::model
