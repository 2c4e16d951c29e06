#include "model/copy_pipe.h"

namespace davsim::model {

QueuedPipe::Schedule CopyPipe::start(const Command& command) {
    const auto& copy = std::get<isa::Copy>(command.action);
    copy.check(core().ub.all().size());
    // In floating point, because loop counts with no strides can multiply past any integer.
    const double bytes = static_cast<double>(copy.burst_count()) * copy.burst_bytes;
    if (bytes / settings_.bytes_per_cycle > static_cast<double>(core().chip.settings.limits.block_cycles)) {
        throw isa::Fault(isa::FaultKind::Runaway, fmt::format("a copy of {:.0f} bytes would take more cycles than "
                                                              "limits.block_cycles allows; check the loop registers",
                                                              bytes));
    }
    const Cycles own = std::max(settings_.least_cycles, cycles_for(copy.total_bytes(), settings_.bytes_per_cycle));
    const Cycles moved = std::max(now() + own, core().chip.gm.transfer(copy.total_bytes()));
    return {moved, moved + settings_.latency};
}

void CopyPipe::finish(const Command& command) {
    const auto& copy = std::get<isa::Copy>(command.action);
    if (copy.total_bytes() == 0) return;
    const char* access = copy.direction == isa::Copy::Direction::GmToUb ? "the copy reads" : "the copy writes";
    copy.run(core().chip.gm.memory().bytes(copy.gm, copy.gm_extent(), access), core().ub.all());
}

}  // namespace davsim::model
