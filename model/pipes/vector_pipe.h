// V, which runs one vector function or copy at a time.
#pragma once

#include "model/pipes/operation_pipe.h"

namespace davsim::model {

class VectorPipe : public OperationPipe {
public:
    VectorPipe(const sc_core::sc_module_name& name, const CoreContext& core)
        : OperationPipe(name, core, isa::Pipe::V) {}

private:
    std::optional<Slot> try_start(const Command& command) override {
        const auto* call = std::get_if<VectorCall>(&command.action);
        const Cycles done = call != nullptr ? now() + call->cycles : OperationPipe::try_start(command)->done;
        return Slot{done, done, done};
    }

    void finish(const Command& command) override {
        const auto* call = std::get_if<VectorCall>(&command.action);
        if (call == nullptr) return OperationPipe::finish(command);
        VectorFunctions& functions = core().chip.vector_functions;
        Checkers& checkers = core().chip.checkers;
        const VectorFunction& function = *call->function;
        try {
            if (!call->executed && core().chip.launch.effects != Effects::None) {
                isa::RegisterFile& file = functions.registers();
                file.squeeze = core().memories.squeeze();
                function.program.run(core().memories.ub(), call->ctrl, file, checkers.watch(core().id, function));
                core().memories.squeeze() = file.squeeze;
            }
        } catch (const isa::Fault& fault) {
            blame(function.sites[fault.instruction]);
            throw;
        }
        checkers.executed(core().id, function);
        functions.count_call(call->function);
    }
};

}  // namespace davsim::model
