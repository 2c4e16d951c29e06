#include "model/hardware/pipes/vector_pipe.h"

namespace davsim::model {

std::optional<Slot> VectorPipe::try_start(const Command& command, Cycles issued) {
    const auto* call = std::get_if<VectorCall>(&command.action);
    const Cycles done = call != nullptr ? unit->end_of(*call, issued) : OperationPipe::try_start(command, issued)->done;
    return Slot{done, done, done};
}

void VectorPipe::finish(const Command& command) {
    const auto* call = std::get_if<VectorCall>(&command.action);
    if (call == nullptr) return OperationPipe::finish(command);
    try {
        if (!call->executed && task().launch.changes_memory()) unit->execute(*call);
    } catch (const isa::Fault& fault) {
        blame(call->function->sites[fault.instruction]);
        throw;
    }
    task().vector_functions.count_call(call->function);
}

}  // namespace davsim::model
