// V, which runs one vector function at a time.
#pragma once

#include "model/queued_pipe.h"

namespace davsim::model {

class VectorPipe : public QueuedPipe {
public:
    VectorPipe(const sc_core::sc_module_name& name, const CoreContext& core)
        : QueuedPipe(name, core, isa::Pipe::V, core.chip.settings.vector_queue_depth) {}

private:
    Schedule start(const Command& command) override {
        const Cycles done = now() + std::get<VectorCall>(command.action).function->cycles;
        return {done, done};
    }

    void finish(const Command& command) override {
        const auto& [function, ctrl, executed] = std::get<VectorCall>(command.action);
        VectorFunctions& functions = core().chip.vector_functions;
        try {
            if (!executed) function->program.run(core().ub.all(), ctrl, functions.registers());
        } catch (const isa::Fault& fault) {
            blame(function->sites[fault.instruction]);
            throw;
        }
        functions.count_call(*function);
    }
};

}  // namespace davsim::model
