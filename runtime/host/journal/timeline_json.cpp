#include "runtime/host/journal/timeline_json.h"

#include "runtime/host/journal/packed_numbers.h"

namespace davsim::host {
namespace {

template <typename T>
Json value_or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json lane_of(const model::PipeProfile& pipe) {
    const model::PipeTimeline& timeline = pipe.timeline;
    std::string spans, occupancy;
    std::vector<uint64_t> untaken_sets;
    for (const model::Span& span : timeline.spans)
        pack(spans, {span.start, span.end - span.start, span.instruction, span.waits});
    for (const model::Span& set : timeline.untaken_sets)
        untaken_sets.insert(untaken_sets.end(), {set.start, set.instruction});
    for (const model::Cycles busy : pipe.occupancy) pack(occupancy, {busy});
    Json instructions = Json::array();
    for (const auto& [index, totals] : pipe.instructions)
        instructions.push_back({index, totals.count, totals.cycles, totals.stall_cycles});
    return {{"core", pipe.id.core.name()},
            {"pipe", model::name_of(pipe.id.pipe)},
            {"instructions", std::move(instructions)},
            {"spans", std::move(spans)},
            {"spans_end", value_or_null(timeline.spans_end)},
            {"spans_resume", value_or_null(timeline.spans_resume)},
            {"waits_at", value_or_null(timeline.waits_at)},
            {"untaken_sets", untaken_sets},
            {"critical_cycles", pipe.critical_cycles},
            {"occupancy", std::move(occupancy)}};
}

Json critical_core_of(const model::Profile& profile) {
    std::map<uint32_t, model::Cycles> shares;
    for (const model::PipeProfile& pipe : profile.pipes) {
        if (pipe.critical_cycles > 0) shares[pipe.id.core.index()] += pipe.critical_cycles;
    }
    const auto largest = std::ranges::max_element(shares, {}, [](const auto& share) { return share.second; });
    return largest != shares.end() ? Json(model::CoreId::at(largest->first).name()) : Json();
}

Json json_of_mark(const model::Mark& mark) {
    const model::Finding& finding = mark.finding;
    Json sites = Json::array();
    for (const model::Mark::Site& site : mark.sites) {
        const model::FindingSite& found = finding.sites.at(site.index);
        sites.push_back(
            {{"lane", site.pipe}, {"start", site.start}, {"length", site.end - site.start}, {"note", found.note}});
        sites.back().update(source_of(found.frames));
    }
    return {{"kind", name_of(finding.kind)},
            {"severity", name_of(finding.severity)},
            {"fatal", finding.fatal},
            {"message", finding.message},
            {"sites", sites}};
}

}  // namespace

Json detail_of(const model::Profile& profile, const Suppressions& suppressions) {
    Json lanes = Json::array(), marks = Json::array();
    for (const model::PipeProfile& pipe : profile.pipes) lanes.push_back(lane_of(pipe));
    for (const model::Mark& mark : profile.marks) {
        if (mark.finding.fatal || matching(suppressions, mark.finding).empty()) marks.push_back(json_of_mark(mark));
    }
    std::string arrows, critical;
    for (const model::Arrow& arrow : profile.arrows)
        pack(arrows, {arrow.from_pipe, arrow.from, arrow.to_pipe, arrow.to, arrow.set, arrow.wait});
    for (const model::CriticalSpan& span : profile.critical_spans)
        pack(critical, {span.pipe, span.start, span.end - span.start});
    return {{"lanes", std::move(lanes)}, {"slice_cycles", profile.slice_cycles},       {"arrows", arrows},
            {"critical", critical},      {"critical_core", critical_core_of(profile)}, {"marks", marks}};
}

}  // namespace davsim::host
