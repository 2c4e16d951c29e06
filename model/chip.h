// The chip, with only the cores that one launch needs.
#pragma once

#include <deque>

#include "model/core.h"

namespace davsim::model {

class Chip : public sc_core::sc_module {
public:
    Chip(const sc_core::sc_module_name& name, const Settings& settings, GlobalMemory& gm, Blocks& blocks);

    // Once the simulation has ended.
    LaunchResult result();
    const VectorFunctions& vector_functions() const { return vector_functions_; }
    std::optional<Script> take_script() { return profiler_->take_script(); }

private:
    void add_team(const std::vector<CoreId>& members);

    Blocks& blocks_;
    Findings findings_;
    Checkers checkers_;
    std::unique_ptr<Profiler> profiler_;
    GmPort gm_;
    CrossCore cross_core_;
    VectorFunctions vector_functions_;
    ChipContext context_;
    std::deque<ClusterMemories> memories_;
    std::deque<Team> teams_;
    std::deque<Core> cores_;
    DataWorker data_;  // last, so that it ends before what it works on
};

}  // namespace davsim::model
