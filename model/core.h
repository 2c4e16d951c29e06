// One core: a cube core (AIC) or a vector core (AIV), with its pipes and its flags.
#pragma once

#include "model/scalar/scalar_unit.h"

namespace davsim::model {

class Core : public sc_core::sc_module {
public:
    Core(const sc_core::sc_module_name& name, const ChipContext& chip, CoreId id, ClusterMemories& memories,
         Team& team);

    bool in_block() const { return scalar_.in_block(); }

    // Once nothing more can happen: where each pipe that has not finished is stuck.
    void add_blockages(std::vector<Blockage>& blockages) const;
    void check_counts_left() const;
    CoreResult result() const;

private:
    CoreMemories memories_;
    Signals signals_;
    UnitFlags unit_flags_;
    Channel gm_link_;
    CoreContext context_;
    Pipes pipes_;
    ScalarUnit scalar_;
};

}  // namespace davsim::model
