// The way to GM that all cores share: L2, and HBM behind it.
#pragma once

#include <algorithm>

#include "model/clock.h"
#include "model/memory/global_memory.h"
#include "model/memory/l2_cache.h"

namespace davsim::model {

// Serves work in the order that it asks.
class Channel {
public:
    // Gives the cycle by which this work is through.
    Cycles book(double cycles) {
        if (cycles == 0) return now();
        free_at_ = std::max(free_at_, static_cast<double>(now())) + cycles;
        return static_cast<Cycles>(std::ceil(free_at_));
    }

private:
    double free_at_ = 0;  // a short transfer takes part of a cycle
};

class GmPort : public sc_core::sc_module {
public:
    GmPort(const sc_core::sc_module_name& name, GlobalMemory& memory, const GmSettings& settings)
        : sc_module(name), memory_(memory), settings_(settings), cache_(settings) {}

    const GlobalMemory& memory() const { return memory_; }
    uint64_t hbm_bytes() const { return hbm_bytes_; }
    L2Cache& cache() { return cache_; }

    // Gives the cycle by which the traffic is through.
    Cycles transfer(const GmTraffic& traffic) {
        const uint64_t hbm_bytes = traffic.hbm_read_bytes + traffic.hbm_written_bytes;
        hbm_bytes_ += hbm_bytes;
        const double cost = traffic.hbm_read_bytes + settings_.hbm_write_cost * traffic.hbm_written_bytes;
        // Fills and write-backs pass through L2 too.
        return std::max(l2_.book((traffic.bytes + hbm_bytes) / settings_.l2_bytes_per_cycle),
                        hbm_.book(cost / settings_.hbm_bytes_per_cycle));
    }

private:
    GlobalMemory& memory_;
    const GmSettings& settings_;
    L2Cache cache_;
    Channel l2_;
    Channel hbm_;
    uint64_t hbm_bytes_ = 0;
};

}  // namespace davsim::model
