#include "tools/report/page_timeline.h"

#include <algorithm>

#include "tools/report/page_room.h"

namespace davsim::report {
namespace {

using Numbers = std::vector<uint64_t>;

// A span is a start, a length, an instruction and whether it waits. An arrow is a lane and a time, twice.
constexpr size_t kPerSpan = 4, kPerArrow = 4;

template <typename Keep>
void filter(Json& flat, size_t stride, Keep keep) {
    const Numbers numbers = flat;
    Numbers kept;
    for (const uint64_t* item = numbers.data(); item != numbers.data() + numbers.size(); item += stride) {
        if (keep(item)) kept.insert(kept.end(), item, item + stride);
    }
    flat = kept;
}

bool is_in_first_cluster(const Json& lane) { return lane["core"].get<std::string>().starts_with("core0."); }

// Halves the time that has spans, in the first cluster or in the others. False if they had none left.
bool halve_spans(Json& detail, bool first_cluster) {
    Json& lanes = detail["lanes"];
    uint64_t end = 0;
    for (const Json& lane : lanes) {
        if (is_in_first_cluster(lane) != first_cluster) continue;
        const Json& spans = lane["spans"];
        for (size_t at = 0; at < spans.size(); at += kPerSpan) end = std::max(end, spans[at].get<uint64_t>() + 1);
    }
    if (end == 0) return false;
    end /= 2;
    for (Json& lane : lanes) {
        if (is_in_first_cluster(lane) != first_cluster) continue;
        filter(lane["spans"], kPerSpan, [&](const uint64_t* span) { return span[0] < end; });
        if (lane["spans_end"].is_null() || lane["spans_end"] > end) lane["spans_end"] = end;
    }
    filter(detail["arrows"], kPerArrow, [&](const uint64_t* arrow) {
        return arrow[3] < end || is_in_first_cluster(lanes[arrow[2]]) != first_cluster;
    });
    return true;
}

// Joins the slices of occupancy in pairs. False if there would be fewer than `fewest`.
bool widen_slices(Json& detail, size_t fewest) {
    if (detail["lanes"].empty() || detail["lanes"][0]["occupancy"].size() < 2 * fewest) return false;
    for (Json& lane : detail["lanes"]) {
        const Numbers narrow = lane["occupancy"];
        Numbers wide((narrow.size() + 1) / 2);
        for (size_t at = 0; at < narrow.size(); ++at) wide[at / 2] += narrow[at];
        lane["occupancy"] = wide;
    }
    detail["slice_cycles"] = 2 * detail["slice_cycles"].get<uint64_t>();
    return true;
}

}  // namespace

Json fitted_timeline(Json detail, size_t bytes, Json& left_out) {
    for (Json& lane : detail["lanes"]) lane.erase("instructions");
    const auto fits = [&] { return script_text(detail).size() <= bytes; };
    if (fits()) return detail;

    if (script_text(detail["critical"]).size() > bytes / 4) {
        detail["critical"].clear();
        left_out.push_back("This page has no room to mark the critical path on the timeline.");
    }
    while (!fits()) {
        // Clusters mostly repeat one another, so the first is the last to lose anything.
        if (halve_spans(detail, false) || widen_slices(detail, 32) || halve_spans(detail, true)) continue;
        left_out.push_back("This page has no room for the timeline.");
        return nullptr;
    }
    left_out.push_back("To keep this page small, its timeline has less detail than trace.json.");
    return detail;
}

}  // namespace davsim::report
