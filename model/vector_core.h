// One vector core (AIV): its four pipes, its UB and its flags.
#pragma once

#include "model/copy_pipe.h"
#include "model/scalar/scalar_unit.h"
#include "model/vector_pipe.h"

namespace davsim::model {

class VectorCore : public sc_core::sc_module {
public:
    VectorCore(const sc_core::sc_module_name& name, ChipContext& chip, uint32_t index, Blocks& blocks)
        : sc_module(name),
          ub_("ub", chip.settings.ub_bytes),
          signals_("signals", chip.settings),
          context_{chip, index, fmt::format("core{}.veccore{}", index / 2, index % 2), ub_, signals_},
          mte2_("mte2", context_, isa::Pipe::MTE2, chip.settings.mte2),
          vector_("vector", context_),
          mte3_("mte3", context_, isa::Pipe::MTE3, chip.settings.mte3),
          scalar_("scalar", context_, {mte2_, vector_, mte3_}, blocks) {}

    bool finished() const { return scalar_.finished(); }

    // Once nothing more can happen: where each pipe that has not finished is stuck.
    std::vector<FindingSite> blockages() const {
        std::vector<FindingSite> sites;
        for (const auto& site : {mte2_.blockage(), vector_.blockage(), mte3_.blockage(), scalar_.blockage()}) {
            if (site) sites.push_back(*site);
        }
        return sites;
    }

    CoreResult result() const {
        return {context_.name,
                scalar_.blocks_run(),
                finished() ? scalar_.end_cycle() : now(),
                {scalar_.result(), mte2_.result(), vector_.result(), mte3_.result()}};
    }

private:
    UnifiedBuffer ub_;
    Signals signals_;
    CoreContext context_;
    CopyPipe mte2_;
    VectorPipe vector_;
    CopyPipe mte3_;
    ScalarUnit scalar_;
};

}  // namespace davsim::model
