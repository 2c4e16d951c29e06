// V, which runs one vector function, block of threads or copy at a time.
#pragma once

#include "model/hardware/pipes/operation_pipe.h"
#include "model/hardware/pipes/vector_unit.h"
#include "model/hardware/simt/simt_unit.h"

namespace davsim::model {

class VectorPipe final : public OperationPipe {
public:
    sc_core::sc_port<VectorExecution> unit{"unit"};
    sc_core::sc_port<ThreadExecution> threads{"threads"};

    VectorPipe(const sc_core::sc_module_name& name, CoreId core) : OperationPipe(name, {core, isa::Pipe::V}) {}

private:
    std::optional<Slot> try_start(const Command& command, Cycles issued) override;
    void finish(const Command& command) override;
    Slot start_threads(const Command& command, const ThreadBlock& block, Cycles issued);
};

}  // namespace davsim::model
