// A launch while it is on the chip: what the units that work for it have in common.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "model/base/events/observer.h"
#include "model/hardware/common/clock.h"
#include "model/hardware/common/progress.h"
#include "model/vector/recording/vector_functions.h"

namespace davsim::model {

// Sites inside calls that were not inlined, by the site within its function and the site of the call.
using JoinedSites = std::map<std::pair<const isa::Site*, const isa::Site*>, isa::Site>;

class Task {
public:
    // `attention` fires when the task stops, and when one of its cores comes to rest.
    Task(const Launch& what, const Observers& observers, const Settings& figures, const GlobalMemory& memory,
         const Clock& clock, sc_core::sc_event& attention)
        : launch(what),
          settings(figures),
          gm(memory),
          vector_functions(figures.vector, figures.skip != Skip::Timing),
          observers_(observers),
          clock_(clock),
          attention_(attention) {}

    // Its cycles count from here.
    void start() { origin_ = clock_.now(); }
    Cycles now() const { return clock_.now() - origin_; }
    sc_core::sc_time duration(Cycles cycles) const { return clock_.duration(cycles); }

    template <typename Event>
    void tell(const Event& event) const {
        observers_.tell(event);
    }

    // As on a card, the first fault ends the launch. Its units do nothing more.
    void stop(Finding fault) {
        if (!fault_) fault_ = std::move(fault);
        attention_.notify(sc_core::SC_ZERO_TIME);
    }
    void stop(const std::exception& failure, PipeId pipe, const isa::Site* site) {
        stop(finding_of(failure, {finding_site(pipe, site)}));
    }
    const std::optional<Finding>& fault() const { return fault_; }

    // Blocks are taken in order.
    bool has_blocks_left() const { return blocks_taken_ < launch.blocks; }
    std::optional<uint32_t> take_block() { return has_blocks_left() ? std::optional(blocks_taken_++) : std::nullopt; }

    // How many the whole chip runs at once.
    uint32_t resident_blocks() const { return settings.clusters * (launch.uses_cubes() ? 1 : kVectorsPerCluster); }
    // Whether some block has no core yet, or will never have one while the others do.
    bool lacks_cores() const { return launch.blocks > resident_blocks() || (awaits_cores && has_blocks_left()); }

    void core_joins() { ++working_cores_; }
    void core_rests() {
        if (--working_cores_ == 0) attention_.notify(sc_core::SC_ZERO_TIME);
    }
    bool has_working_cores() const { return working_cores_ > 0; }

    const Launch& launch;
    const Settings& settings;
    const GlobalMemory& gm;

    SignalPool signals;
    Progress progress;
    VectorFunctions vector_functions;
    const std::shared_ptr<std::deque<JoinedSites>> joined_sites = std::make_shared<std::deque<JoinedSites>>();
    uint64_t hbm_bytes = 0;
    Outset outset;
    bool awaits_cores = true;  // it has fewer than it can use

private:
    const Observers& observers_;
    const Clock& clock_;
    sc_core::sc_event& attention_;
    Cycles origin_ = 0;
    uint32_t blocks_taken_ = 0;
    uint32_t working_cores_ = 0;
    std::optional<Finding> fault_;
};

}  // namespace davsim::model
