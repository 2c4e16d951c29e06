#include "tools/report/page_timeline.h"

#include <algorithm>
#include <set>

#include "tools/report/page_room.h"

namespace davsim::report {
namespace {

using Numbers = std::vector<uint64_t>;

// A span is a start, a length, an instruction and whether it waits. An arrow is a lane and a time, twice, and then
// the instructions of its set and its wait.
constexpr size_t kPerSpan = 4, kPerArrow = 6;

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

// Sets `spans_resume` of each lane to where its last few spans start.
void spare_last_spans(Json& lanes) {
    constexpr size_t kLastSpans = 16;
    for (Json& lane : lanes) {
        Numbers starts;
        for (size_t at = 0; at < lane["spans"].size(); at += kPerSpan) starts.push_back(lane["spans"][at]);
        if (starts.empty() || !lane["spans_resume"].is_null()) continue;
        std::ranges::sort(starts);
        lane["spans_resume"] = starts[starts.size() - std::min(starts.size(), kLastSpans)];
    }
}

// What stays however little room there is: the last spans of a launch that failed, and those of its findings.
class Spared {
public:
    explicit Spared(const Json& detail) {
        for (const Json& lane : detail["lanes"]) {
            const Json& resume = lane["spans_resume"];
            resumes_.push_back(resume.is_null() ? UINT64_MAX : resume.get<uint64_t>());
        }
        for (const Json& mark : detail["marks"]) {
            for (const Json& site : mark["sites"]) sites_.emplace(site["lane"], site["start"]);
        }
    }

    bool has(size_t lane, uint64_t cycle) const { return cycle >= resumes_[lane] || sites_.contains({lane, cycle}); }

private:
    Numbers resumes_;
    std::set<std::pair<size_t, uint64_t>> sites_;
};

// Halves the time that has spans, in the first cluster or in the others. False if they had none left to lose.
bool halve_spans(Json& detail, bool first_cluster) {
    const Spared spared(detail);
    Json& lanes = detail["lanes"];
    uint64_t end = 0;
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        if (is_in_first_cluster(lanes[lane]) != first_cluster) continue;
        const Json& spans = lanes[lane]["spans"];
        for (size_t at = 0; at < spans.size(); at += kPerSpan) {
            if (!spared.has(lane, spans[at])) end = std::max(end, spans[at].get<uint64_t>() + 1);
        }
    }
    if (end == 0) return false;
    end /= 2;
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
        if (is_in_first_cluster(lanes[lane]) != first_cluster) continue;
        filter(lanes[lane]["spans"], kPerSpan,
               [&](const uint64_t* span) { return span[0] < end || spared.has(lane, span[0]); });
        Json& spans_end = lanes[lane]["spans_end"];
        if (spans_end.is_null() || spans_end > end) spans_end = end;
    }
    filter(detail["arrows"], kPerArrow, [&](const uint64_t* arrow) {
        return arrow[3] < end || spared.has(arrow[2], arrow[3]) ||
               is_in_first_cluster(lanes[arrow[2]]) != first_cluster;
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

Json fitted_timeline(const DetailedLaunch& launch, size_t bytes, Json& left_out) {
    Json detail = launch.detail;
    for (Json& lane : detail["lanes"]) lane.erase("instructions");
    const auto fits = [&] { return script_text(detail).size() <= bytes; };
    if (fits()) return detail;

    if (script_text(detail["critical"]).size() > bytes / 4) {
        detail["critical"].clear();
        left_out.push_back("This page has no room to mark the critical path on the timeline.");
    }
    if (launch.launch["completed"] == false) spare_last_spans(detail["lanes"]);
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
