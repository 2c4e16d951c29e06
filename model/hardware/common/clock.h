// The chip's clock. It never ticks: it only converts between cycles and SystemC's time.
#pragma once

#include <systemc>

#include "model/base/chip/cycles.h"

namespace davsim::model {

class Clock {
public:
    // Cycle 0 is now. The period is rounded to SystemC's resolution of a picosecond.
    void restart(double megahertz) {
        period_ = sc_core::sc_time(1 / megahertz, sc_core::SC_US).value();
        origin_ = read_at_ = sc_core::sc_time_stamp().value();
        cycle_ = 0;
    }

    Cycles now() const {
        // Time is read many times for each time that it moves, and a division is slow.
        if (const uint64_t time = sc_core::sc_time_stamp().value(); time != read_at_) {
            read_at_ = time;
            cycle_ = (time - origin_) / period_;
        }
        return cycle_;
    }

    sc_core::sc_time duration(Cycles cycles) const { return sc_core::sc_time::from_value(cycles * period_); }

private:
    uint64_t period_ = 1;
    uint64_t origin_ = 0;
    mutable uint64_t read_at_ = 0;
    mutable Cycles cycle_ = 0;
};

}  // namespace davsim::model
