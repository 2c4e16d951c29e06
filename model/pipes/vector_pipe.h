// V, which runs one vector function or copy at a time.
#pragma once

#include <unordered_set>

#include "model/pipes/operation_pipe.h"

namespace davsim::model {

class VectorPipe : public OperationPipe {
public:
    VectorPipe(const sc_core::sc_module_name& name, const CoreContext& core)
        : OperationPipe(name, core, isa::Pipe::V) {}

private:
    std::optional<Slot> try_start(const Command& command) override;
    void finish(const Command& command) override;
    void execute(const VectorCall& call);

    std::unordered_set<const isa::Site*> fetched_;  // the functions in the instruction cache
};

}  // namespace davsim::model
