#include "model/pipes/vector_pipe.h"

namespace davsim::model {

std::optional<Slot> VectorPipe::try_start(const Command& command) {
    const auto* call = std::get_if<VectorCall>(&command.action);
    if (call == nullptr) {
        const Cycles done = OperationPipe::try_start(command)->done;
        return Slot{done, done, done};
    }
    const Settings& settings = core().chip.settings;
    // The fetch begins as the function is issued, so a wait for data hides it.
    const bool misses = fetched_.insert(call->function->site).second;
    const Cycles start = misses ? std::max(now(), command.issued + settings.scalar.fetch_latency) : now();

    // A cycle that a copy takes costs the function only if it wanted the banks then.
    const double taken = core().memories.ub_traffic({isa::Space::UB}).busy_cycles(start, start + call->cycles);
    const double wanted =
        static_cast<double>(call->function->arithmetic.accesses) / settings.vector.ports.ub_slots / call->cycles;
    const Cycles done = start + call->cycles + static_cast<Cycles>(taken * std::min(wanted, 1.0));
    return Slot{done, done, done};
}

void VectorPipe::finish(const Command& command) {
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

}  // namespace davsim::model
