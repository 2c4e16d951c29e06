#include "model/observers/tracing/access_tracer.h"

#include <utility>

#include "model/observers/tracing/dry_run.h"
#include "model/observers/tracing/known_flows.h"

namespace davsim::model {
namespace {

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

const std::shared_ptr<KnownFlows>& AccessTracer::known_flows() {
    // Indices that come from data make new flows without end. Forgetting them costs time and changes no result.
    constexpr size_t kMostKnown = 1 << 13;
    if (!flows_ || flows_->size() > kMostKnown) flows_ = std::make_shared<KnownFlows>();
    return flows_;
}

// If the call's accesses do not depend on data, this notes them, and gives all that it may read, used or not.
std::optional<VectorAccesses> AccessTracer::foresee(const VectorFunctionExecutes& event, Call& call) {
    const VectorFunction& function = event.function;
    if (steered_by_data_.contains(function.site)) return std::nullopt;
    VectorTrace trace(nullptr, known_flows());
    trace.reserve(function.instructions);
    if (!trace_without_data(function.program, event.ctrl, ub_bytes_, trace)) {
        steered_by_data_.insert(function.site);
        return std::nullopt;
    }
    call.foreseen = trace.accesses(function.sites);
    VectorAccesses widest = all_within_reach(function);
    widest.uses_unwritten_register = trace.reads_unwritten_register();
    return widest;
}

void AccessTracer::on(const VectorFunctionExecutes& event) {
    if (!enabled_) return;
    const VectorFunction& function = event.function;
    Call& call = calls_[event.core.index()];
    const VectorAccesses* known = known_.of(function);
    // A finding names where a line first loaded unwritten bytes, so in a first call those that go unused count too.
    const std::optional<VectorAccesses> widest = known == nullptr ? foresee(event, call) : std::nullopt;
    const VectorMarks* marks = keeper_ != nullptr ? keeper_->marks_for(event.core, function.sites, function.reach.reads,
                                                                       widest ? &*widest : known)
                                                  : nullptr;
    if (call.foreseen) known = &*call.foreseen;
    if (known != nullptr && marks == nullptr && strays_of(event.core, call, *known).empty()) return;
    call.trace = std::make_unique<VectorTrace>(marks, known_flows());
    event.watchers.push_back(call.trace.get());
}

void AccessTracer::on(const RecordingExecutes& event) {
    if (!enabled_) return;
    Call& call = calls_[event.core.index()];
    if (!std::exchange(call.while_recorded, true)) {
        const isa::Region all{{isa::Space::UB}, 0, ub_bytes_};
        call.trace = std::make_unique<VectorTrace>(
            keeper_ != nullptr ? keeper_->marks_for(event.core, event.recording.sites, {&all, 1}, nullptr) : nullptr,
            known_flows());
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
    if (call.foreseen) return tell(known_.add(finished->function, std::move(*call.foreseen)));
    // It has been timed and not executed.
    if (!call.trace) return tell(all_within_reach(function));

    VectorAccesses traced = call.trace->accesses(function.sites);
    if (traced.depends_on_data || call.while_recorded) return tell(traced);
    tell(known_.add(finished->function, std::move(traced)));
}

}  // namespace davsim::model
