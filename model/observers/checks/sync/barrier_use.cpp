#include "model/observers/checks/sync/barrier_use.h"

#include "model/observers/tracing/lanes.h"

namespace davsim::model {
namespace {

std::string first_to_arrive(const BarrierReleased& event, const BarrierReleased::Arrival& arrival) {
    return event.block.describe(first_thread_of(arrival.warp, arrival.lanes));
}

}  // namespace

void BarrierUseCheck::on(const BarrierReleased& event) {
    if (event.arrivals.empty()) return;
    check_sites(event);
    check_ended(event);
}

void BarrierUseCheck::check_sites(const BarrierReleased& event) {
    const BarrierReleased::Arrival& first = event.arrivals.front();
    const auto other = std::ranges::find_if(event.arrivals, [&](const BarrierReleased::Arrival& arrival) {
        return arrival.site != first.site && source_key(arrival.site) != source_key(first.site);
    });
    if (other == event.arrivals.end()) return;
    const PipeId pipe{event.core, isa::Pipe::V};
    findings_.add({"different barriers", first.site, other->site}, 1, [&] {
        return Finding{FindingKind::Deadlock,
                       Severity::Error,
                       fmt::format("{} waits at one barrier and {} at another, so a card may hang; all threads of a "
                                   "block must come to the same asc_syncthreads()",
                                   first_to_arrive(event, first), first_to_arrive(event, *other)),
                       1,
                       {finding_site(pipe, first.site, "waits"), finding_site(pipe, other->site, "waits")}};
    });
}

// The manual forbids it, yet the SIMT functions of the vendor's operators leave a loop around a barrier at different
// rounds.
void BarrierUseCheck::check_ended(const BarrierReleased& event) {
    const auto warp = std::ranges::find_if(event.ended, [](LaneMask lanes) { return lanes != 0; });
    if (warp == event.ended.end()) return;
    const BarrierReleased::Arrival& first = event.arrivals.front();
    findings_.add({"skipped barrier", first.site}, 1, [&] {
        uint32_t ended = 0;
        for (const LaneMask lanes : event.ended) ended += std::popcount(lanes);
        return Finding{
            FindingKind::Deadlock,
            is_whole_kernel_ ? Severity::Error : Severity::Warning,
            fmt::format("{} waits at a barrier that {} of the block's {} threads end without coming to, first {}, so a "
                        "card may hang; let every thread come to asc_syncthreads(), and put only the work under the "
                        "condition",
                        first_to_arrive(event, first), ended, event.block.threads(),
                        event.block.describe(first_thread_of(warp - event.ended.begin(), *warp))),
            1,
            {finding_site({event.core, isa::Pipe::V}, first.site, "waits")}};
    });
}

}  // namespace davsim::model
