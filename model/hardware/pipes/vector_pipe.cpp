#include "model/hardware/pipes/vector_pipe.h"

#include "model/base/events/thread_events.h"

namespace davsim::model {

std::optional<Slot> VectorPipe::try_start(const Command& command, Cycles issued) {
    if (const auto* call = std::get_if<ThreadsCall>(&command.action))
        return start_threads(command, *call->block, issued);
    const auto* call = std::get_if<VectorCall>(&command.action);
    const Cycles done = call != nullptr ? unit->end_of(*call, issued) : OperationPipe::try_start(command, issued)->done;
    return Slot{done, done, done};
}

Slot VectorPipe::start_threads(const Command& command, const ThreadBlock& block, Cycles issued) {
    if (task().launch.changes_memory()) {
        threads->run(command, issued, [this] { end_open_work(); });
        return kOpenSlot;
    }
    // Only a replay may leave them out, since it knows how long they took.
    if (task().settings.skip == Skip::Values) {
        throw isa::Fault(isa::FaultKind::Unsupported,
                         "the time of SIMT code depends on its data, so a run that skips values cannot have any");
    }
    const Cycles done = task().now() + block.cycles;
    return {done, done, done};
}

void VectorPipe::finish(const Command& command) {
    if (std::holds_alternative<ThreadsCall>(command.action)) return;
    const auto* call = std::get_if<VectorCall>(&command.action);
    if (call == nullptr) return OperationPipe::finish(command);
    try {
        if (!call->executed && task().launch.changes_memory()) unit->execute(*call);
    } catch (const isa::Fault& fault) {
        blame(call->function->sites[fault.instruction]);
        throw;
    }
    task().vector_functions.count_call(call->function, call->share);
}

}  // namespace davsim::model
