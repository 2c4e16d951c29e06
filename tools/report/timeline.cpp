#include "tools/report/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace davsim::report {
namespace {

struct PipeName {
    std::string_view pipe, vendors;
};

constexpr std::array<PipeName, 7> kPipeNames = {{{"S", "SCALAR"},
                                                 {"MTE1", "MTE1"},
                                                 {"M", "CUBE"},
                                                 {"FIX", "FIXP"},
                                                 {"MTE2", "MTE2"},
                                                 {"V", "VECTOR"},
                                                 {"MTE3", "MTE3"}}};

std::vector<Timeline::Span> spans_of(const std::vector<uint64_t>& numbers) {
    std::vector<Timeline::Span> spans;
    uint64_t taken = 0;
    for (size_t at = 0; at + 3 < numbers.size(); at += 4) {
        const uint64_t start = numbers[at], end = start + numbers[at + 1];
        spans.push_back({std::min(std::max(start, taken), end), end, start, numbers[at + 2], numbers[at + 3] != 0});
        if (end > start) taken = std::max(taken, end);
    }
    std::ranges::sort(spans, {},
                      [](const Timeline::Span& span) { return std::tuple(span.start, span.end, span.instruction); });
    return spans;
}

Timeline::Track track_of(const Json& json) {
    const std::string pipe = json.at("pipe");
    const size_t rank = std::ranges::find(kPipeNames, pipe, &PipeName::pipe) - kPipeNames.begin();
    Timeline::Track track{
        json.at("core"), std::string(kPipeNames.at(rank).vendors), rank, spans_of(json.at("spans")), {}, {}};
    if (!json.at("spans_end").is_null()) track.spans_end = json.at("spans_end").get<uint64_t>();
    for (const Json& row : json.at("instructions"))
        track.totals.push_back({row.at(0), row.at(1), row.at(2).get<uint64_t>() + row.at(3).get<uint64_t>()});
    return track;
}

}  // namespace

double clock_mhz_of(const RunRecord& record) {
    return record.report.at("config").at("figures").at("chip.clock").at("value");
}

Timeline timeline_of(const DetailedLaunch& launch, double clock_mhz) {
    Timeline timeline{clock_mhz, launch.launch.at("cycles"), {}, {}, {}};
    for (const Json& row : launch.launch.at("profile").at("instructions")) {
        const std::string file = row.at("file");
        const uint32_t line = row.at("line");
        timeline.instructions.push_back(
            {row.at("name"), row.at("detail"), file.empty() ? "" : fmt::format("{}:{}", file, line), line});
    }
    for (const Json& track : launch.detail.at("lanes")) timeline.tracks.push_back(track_of(track));
    const std::vector<uint64_t> arrows = launch.detail.at("arrows");
    for (size_t at = 0; at + 3 < arrows.size(); at += 4)
        timeline.arrows.push_back({arrows[at], arrows[at + 1], arrows[at + 2], arrows[at + 3]});
    return timeline;
}

}  // namespace davsim::report
