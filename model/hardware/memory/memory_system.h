// The way to GM that all cores share: L2, and HBM behind it. It decides time only: data always comes from GM itself.
#pragma once

#include <algorithm>
#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/base/chip/core_id.h"
#include "model/base/chip/global_memory.h"
#include "model/base/events/launch.h"
#include "model/hardware/common/clock.h"
#include "model/hardware/memory/l2_cache.h"

namespace davsim::model {

// Cycles count from the request.
struct Transfer {
    double alone = 0;    // for which it would hold its pipe, were it alone on the chip
    Cycles through = 0;  // by which the shared bandwidths let it pass
    Cycles latency = 0;  // that it has beyond its path's
    uint64_t hbm_bytes = 0;
};

// Whole lines of a SIMT data cache, by their numbers.
struct LineRequests {
    std::span<const uint64_t> lines;
    uint32_t line_bytes;
    bool written;
};

// A warp's atomic updates of one sector of L2. Cycles count from the request.
struct AtomicTurns {
    uint64_t address;
    double arrival;
    double sector_cycles, line_cycles;  // for which they hold the sector, and the line that it is part of
};

class GmTiming : public virtual sc_core::sc_interface {
public:
    // Only a launch that is `alone` on the chip gets the start that its settings ask for.
    virtual Outset begin(const Launch& launch, const Settings& settings, const GlobalMemory& gm, bool alone) = 0;
    virtual void end(const Launch& launch) = 0;
    // For an operation that reads or writes GM, at the addresses in its footprint.
    virtual Transfer transfer(CoreId core, const isa::Operation& operation, const PathSettings& path) = 0;
    virtual Transfer transfer_lines(const LineRequests& requests) = 0;
    // Gives the cycles until they are done.
    virtual double take_turns(const AtomicTurns& turns) = 0;
};

class MemorySystem final : public sc_core::sc_module, public GmTiming {
public:
    MemorySystem(const sc_core::sc_module_name& name, const Clock& clock) : sc_module(name), clock_(clock) {}

    // For the host, while the simulation is paused. It takes no time.
    void maintain(const Settings& settings, CacheUpkeep upkeep, uint64_t address, uint64_t bytes);

    Outset begin(const Launch& launch, const Settings& settings, const GlobalMemory& gm, bool alone) override;
    void end(const Launch& launch) override;
    Transfer transfer(CoreId core, const isa::Operation& operation, const PathSettings& path) override;
    Transfer transfer_lines(const LineRequests& requests) override;
    double take_turns(const AtomicTurns& turns) override;

private:
    // Serves work in the order that it asks.
    class Channel {
    public:
        // Gives the cycles from `now` until this work is through.
        Cycles book(Cycles now, double cycles) {
            if (cycles == 0) return 0;
            free_at_ = std::max(free_at_, static_cast<double>(now)) + cycles;
            return static_cast<Cycles>(std::ceil(free_at_)) - now;
        }

    private:
        double free_at_ = 0;  // a short transfer takes part of a cycle
    };

    struct Fill {
        uint32_t number;
        Cycles arrives;
    };

    void come_to_rest(const Settings& settings);
    Start prepare_cache(const Launch& launch, const GlobalMemory& gm);
    Transfer share(const GmTraffic& traffic, bool written);
    Cycles wait_for_fill(uint32_t number, Cycles now);

    const Clock& clock_;
    const Settings* settings_ = nullptr;
    Cycles origin_ = 0;  // of the channels' time, so that their rounding does not hang on earlier launches
    bool has_launched_ = false;
    L2Cache cache_;
    L2Cache set_aside_;  // while a launch is repeated
    Channel l2_reads_, l2_writes_;
    Channel hbm_;
    std::deque<Fill> fills_;      // that are on their way
    std::vector<Channel> links_;  // of each core, where its reads and writes take turns, if they do
    // Until when atomics hold each sector and each line.
    std::unordered_map<uint64_t, double> held_sectors_, held_lines_;
    size_t most_held_ = 0;  // before those that are free again are dropped
};

}  // namespace davsim::model
