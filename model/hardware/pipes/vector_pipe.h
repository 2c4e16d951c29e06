// V, which runs one vector function or copy at a time.
#pragma once

#include "model/hardware/pipes/operation_pipe.h"
#include "model/hardware/pipes/vector_unit.h"

namespace davsim::model {

class VectorPipe final : public OperationPipe {
public:
    sc_core::sc_port<VectorExecution> unit{"unit"};

    VectorPipe(const sc_core::sc_module_name& name, CoreId core) : OperationPipe(name, {core, isa::Pipe::V}) {}

private:
    std::optional<Slot> try_start(const Command& command, Cycles issued) override;
    void finish(const Command& command) override;
};

}  // namespace davsim::model
