// A core's way from its warps to UB and GM. It takes one access after another, and decides time only.
#pragma once

#include "model/hardware/memory/bus_interface.h"
#include "model/hardware/simt/demands.h"
#include "model/hardware/simt/line_cache.h"

namespace davsim::model {

class ThreadPorts {
public:
    // Cycles count from the start of the launch.
    struct Service {
        double taken;  // when the warp can go on
        double done;   // when a load's bytes are there, or a store's have left
        uint32_t misses = 0;
    };

    ThreadPorts(const Task& task, MemoryAccess& memory, uint32_t cache_bytes);

    // For an access, or for an invalidation of the cache, that is issued at `now`.
    Service serve(const Demand& demand, const Demands& of_warp, double now);

private:
    Service serve_ub(const Demand& demand, double now);
    Service load(const Demand& demand, std::span<const uint64_t> lines, double now);
    Service store(const Demand& demand, std::span<const uint64_t> lines, double now);
    Service update(const Demand& demand, std::span<const uint64_t> lines, std::span<const uint64_t> turns, double now);
    // Gives the cycle at which this work is through.
    static double book(double& free_at, double now, double cycles) { return free_at = std::max(free_at, now) + cycles; }

    const Task& task_;
    const SimtSettings& settings_;
    MemoryAccess& memory_;
    LineCache cache_;
    double ub_free_ = 0, gm_free_ = 0;
    double warm_at_ = -1;  // when the core's first miss has had its extra latency
};

}  // namespace davsim::model
