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
    std::ranges::sort(spans, {}, [](const Timeline::Span& span) {
        return std::tuple(span.start, span.end, span.waits, span.instruction);
    });
    return spans;
}

std::optional<uint64_t> number_or_none(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(json.get<uint64_t>());
}

std::string code_at(const Json& place) {
    const std::string file = place.at("file");
    return file.empty() ? "" : fmt::format("{}:{}", file, place.at("line").get<uint32_t>());
}

std::vector<Timeline::Mark> marks_of(const Json& findings) {
    std::vector<Timeline::Mark> marks;
    for (size_t index = 0; index < findings.size(); ++index) {
        const Json& finding = findings[index];
        for (const Json& site : finding.at("sites")) {
            const uint64_t start = site.at("start"), length = site.at("length");
            marks.push_back({index, finding.at("kind"), finding.at("message"), site.at("note"), code_at(site),
                             finding.at("fatal"), site.at("lane"), start, start + length});
        }
    }
    return marks;
}

Timeline::Track track_of(const Json& json) {
    const std::string pipe = json.at("pipe");
    const size_t rank = std::ranges::find(kPipeNames, pipe, &PipeName::pipe) - kPipeNames.begin();
    Timeline::Track track{.core = json.at("core"),
                          .name = std::string(kPipeNames.at(rank).vendors),
                          .rank = rank,
                          .spans = spans_of(json.at("spans")),
                          .spans_end = number_or_none(json.at("spans_end")),
                          .spans_resume = number_or_none(json.at("spans_resume")),
                          .totals = {},
                          .waits_at = number_or_none(json.at("waits_at")),
                          .untaken_sets = {}};
    const std::vector<uint64_t> sets = json.at("untaken_sets");
    for (size_t at = 0; at + 1 < sets.size(); at += 2) track.untaken_sets.emplace(sets[at], sets[at + 1]);
    for (const Json& row : json.at("instructions"))
        track.totals.push_back({row.at(0), row.at(1), row.at(2).get<uint64_t>() + row.at(3).get<uint64_t>()});
    return track;
}

}  // namespace

double clock_mhz_of(const RunRecord& record) {
    return record.report.at("config").at("figures").at("chip.clock").at("value");
}

Timeline timeline_of(const DetailedLaunch& launch, double clock_mhz) {
    Timeline timeline{clock_mhz, launch.launch.at("cycles"),         launch.launch.at("completed"), {}, {},
                      {},        marks_of(launch.detail.at("marks"))};
    for (const Json& row : launch.launch.at("profile").at("instructions")) {
        timeline.instructions.push_back(
            {row.at("name"), row.at("detail"), code_at(row), row.at("line"), row.value("vector_function", "")});
    }
    for (const Json& track : launch.detail.at("lanes")) timeline.tracks.push_back(track_of(track));
    const std::vector<uint64_t> arrows = launch.detail.at("arrows");
    for (size_t at = 0; at + 5 < arrows.size(); at += 6)
        timeline.arrows.push_back(
            {arrows[at], arrows[at + 1], arrows[at + 2], arrows[at + 3], arrows[at + 4], arrows[at + 5]});
    return timeline;
}

}  // namespace davsim::report
