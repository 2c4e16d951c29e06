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
    if (!call->executed && core().chip.launch.effects != Effects::None) execute(*call);
    core().chip.checkers.executed(core().id, *call->function);
    core().chip.vector_functions.count_call(call->function);
}

void VectorPipe::execute(const VectorCall& call) {
    const VectorFunction& function = *call.function;
    isa::VectorWatcher* const watcher = core().chip.checkers.watch(core().id, function);
    if (watcher == nullptr && function.cannot_fault) return core().chip.data.defer(core().memories, call);
    try {
        core().chip.data.run(core().memories, call, watcher);
    } catch (const isa::Fault& fault) {
        blame(function.sites[fault.instruction]);
        throw;
    }
    // Masks and indices decide whether an access that may leave UB does. Any other fault would have shown by now.
    const auto stays_in_ub = [size = core().memories.ub().size()](const isa::Region& region) {
        return region.address <= size && region.bytes <= size - region.address;
    };
    function.cannot_fault = std::ranges::all_of(function.reach.reads, stays_in_ub) &&
                            std::ranges::all_of(function.reach.writes, stays_in_ub);
}

}  // namespace davsim::model
