// The way to GM that all cores share.
#pragma once

#include <algorithm>

#include "model/clock.h"
#include "model/memory/global_memory.h"

namespace davsim::model {

class GmPort : public sc_core::sc_module {
public:
    GmPort(const sc_core::sc_module_name& name, GlobalMemory& memory, double bytes_per_cycle)
        : sc_module(name), memory_(memory), bytes_per_cycle_(bytes_per_cycle) {}

    const GlobalMemory& memory() const { return memory_; }

    // Transfers are served in the order that they ask. Gives the cycle by which this one is through.
    Cycles transfer(uint64_t bytes) {
        free_at_ = std::max(free_at_, static_cast<double>(now())) + static_cast<double>(bytes) / bytes_per_cycle_;
        return static_cast<Cycles>(std::ceil(free_at_));
    }

private:
    GlobalMemory& memory_;
    double bytes_per_cycle_;
    double free_at_ = 0;  // a short transfer takes part of a cycle
};

}  // namespace davsim::model
