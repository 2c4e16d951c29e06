#include "model/observers/tracing/access_tracer.h"

#include <utility>

namespace davsim::model {
namespace {

// For a call that is timed and not executed.
VectorAccesses all_within_reach(const VectorFunction& function) {
    VectorAccesses accesses;
    for (const auto& [regions, runs] :
         {std::pair(&function.reach.reads, &accesses.reads), std::pair(&function.reach.writes, &accesses.writes)}) {
        for (const isa::Region& region : *regions) {
            runs->push_back(
                {static_cast<uint32_t>(region.address), static_cast<uint32_t>(region.bytes), function.site});
        }
    }
    return accesses;
}

}  // namespace

AccessTracer::AccessTracer(const Settings& settings, KnownAccesses& known, const Observers& listeners)
    : ub_bytes_(settings.memory_bytes.at(isa::Space::UB)),
      known_(known),
      listeners_(listeners),
      calls_(size_t{settings.clusters} * kCoresPerCluster) {}

void AccessTracer::carry_marks_of(MarkKeeper& keeper) {
    enable();
    keeper_ = &keeper;
}

const std::vector<Stray>& AccessTracer::strays_of(CoreId core, Call& call, const VectorAccesses& accesses) {
    if (!call.strays) call.strays = finder_ != nullptr ? finder_->strays_of(core, accesses) : std::vector<Stray>();
    return *call.strays;
}

void AccessTracer::on(const VectorFunctionExecutes& event) {
    if (!enabled_) return;
    const VectorFunction& function = event.function;
    const VectorAccesses* known = known_.of(function);
    const VectorMarks* marks =
        keeper_ != nullptr ? keeper_->marks_for(event.core, function.sites, function.reach.reads, known) : nullptr;
    Call& call = calls_[event.core.index()];
    if (known != nullptr && marks == nullptr && strays_of(event.core, call, *known).empty()) return;
    call.trace = std::make_unique<VectorTrace>(marks);
    event.watchers.push_back(call.trace.get());
}

void AccessTracer::on(const RecordingExecutes& event) {
    if (!enabled_) return;
    Call& call = calls_[event.core.index()];
    if (!std::exchange(call.while_recorded, true)) {
        const isa::Region all{{isa::Space::UB}, 0, ub_bytes_};
        call.trace = std::make_unique<VectorTrace>(
            keeper_ != nullptr ? keeper_->marks_for(event.core, event.recording.sites, {&all, 1}, nullptr) : nullptr);
    }
    event.watchers.push_back(call.trace.get());
}

void AccessTracer::on(const ReadInVectorFunction& event) {
    if (const auto& trace = calls_[event.core.index()].trace)
        trace->scalar_read(event.access.address, event.access.bytes, event.access.site);
}

void AccessTracer::on(const WorkFinished& event) {
    const auto* finished = std::get_if<VectorCall>(&event.command.action);
    if (!enabled_ || finished == nullptr) return;
    const VectorFunction& function = *finished->function;
    const CoreId core = event.pipe.core;
    Call call = std::exchange(calls_[core.index()], {});
    const auto tell = [&](const VectorAccesses& accesses) {
        if (!call.trace || strays_of(core, call, accesses).empty())
            return listeners_.tell(VectorAccessed{core, function, accesses});
        listeners_.tell(VectorAccessed{core, function, call.trace->accesses(function.sites, *call.strays)});
        keeper_->keep(core, call.trace->follow(function.sites, *call.strays, ub_bytes_));
    };
    if (const VectorAccesses* known = known_.of(function); known != nullptr && !call.while_recorded)
        return tell(*known);
    if (!call.trace) return tell(all_within_reach(function));

    VectorAccesses traced = call.trace->accesses(function.sites);
    if (traced.depends_on_data || call.while_recorded) return tell(traced);
    tell(known_.add(finished->function, std::move(traced)));
}

}  // namespace davsim::model
