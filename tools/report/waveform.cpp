#include "tools/report/waveform.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace davsim::report {
namespace {

// The codes of a track's signals are a letter and the track's number.
void declare_signals(std::ostream& out, const Timeline& timeline) {
    out << "$timescale 1ps $end\n$scope module chip $end\n";
    for (size_t at = 0; at < timeline.tracks.size(); ++at) {
        const Timeline::Track& track = timeline.tracks[at];
        if (at == 0 || track.core != timeline.tracks[at - 1].core) {
            std::string core = track.core;
            std::ranges::replace(core, '.', '_');  // viewers take a dot for a level of the hierarchy
            out << fmt::format("{}$scope module {} $end\n", at == 0 ? "" : "$upscope $end\n", core);
        }
        out << fmt::format(
            "$var wire 1 u{0} {1}_busy $end\n$var wire 1 w{0} {1}_waiting $end\n$var integer 32 l{0} {1}_line $end\n",
            at, track.name);
        if (!timeline.marks.empty()) out << fmt::format("$var wire 1 f{} {}_finding $end\n", at, track.name);
    }
    out << "$upscope $end\n$upscope $end\n$enddefinitions $end\n";
}

// By the cycle from which they hold.
using Values = std::map<uint64_t, std::string>;

Values values_of(const Timeline& timeline, size_t number) {
    const auto state = [&](bool busy, bool waiting, uint32_t line) {
        return fmt::format("{1:d}u{0}\n{2:d}w{0}\nb{3:b} l{0}\n", number, busy, waiting, line);
    };
    const Timeline::Track& track = timeline.tracks[number];
    const std::string idle = state(false, false, 0), unknown = fmt::format("xu{0}\nxw{0}\nbx l{0}\n", number);

    // A wait is recorded when it ends, so nothing is known after the last span that began before the cut.
    uint64_t gap_start = track.spans_end ? 0 : UINT64_MAX;
    const uint64_t gap_end = track.spans_resume.value_or(UINT64_MAX);
    for (const Timeline::Span& span : track.spans) {
        if (span.start < span.end && span.began < track.spans_end.value_or(0)) gap_start = span.end;
    }
    const auto between_spans = [&](uint64_t cycle) { return cycle >= gap_start && cycle < gap_end ? unknown : idle; };

    Values values = {{0, between_spans(0)}};
    if (track.spans_resume) values[gap_end] = idle;
    for (const Timeline::Span& span : track.spans) {
        if (span.start == span.end && !span.waits) continue;
        values.erase(values.upper_bound(span.start), values.upper_bound(span.end));
        values[span.start] = state(!span.waits, span.waits, timeline.instructions[span.instruction].line);
        // A failure leaves each pipe as it is.
        if (timeline.completed || span.end < timeline.cycles) values[span.end] = between_spans(span.end);
    }
    return values;
}

// Set for at least a cycle at each mark.
Values findings_of(const Timeline& timeline, size_t number) {
    if (timeline.marks.empty()) return {};
    std::map<uint64_t, int> steps = {{0, 0}};
    for (const Timeline::Mark& mark : timeline.marks) {
        if (mark.track != number) continue;
        ++steps[mark.start];
        if (!mark.is_fatal) --steps[std::max(mark.end, mark.start + 1)];
    }
    Values values;
    int open = 0;
    for (const auto& [cycle, step] : steps) {
        open += step;
        values[cycle] = fmt::format("{:d}f{}\n", open > 0, number);
    }
    return values;
}

}  // namespace

void write_waveform(std::ostream& out, const Timeline& timeline) {
    declare_signals(out, timeline);
    // Viewers show nothing of a value that comes at the very end, as a failure's do.
    Values changes = {{timeline.cycles + (timeline.completed ? 0 : 1), ""}};
    for (size_t track = 0; track < timeline.tracks.size(); ++track) {
        for (const Values& signals : {values_of(timeline, track), findings_of(timeline, track)}) {
            std::string last;
            for (const auto& [cycle, values] : signals) {
                if (std::exchange(last, values) != values) changes[cycle] += values;
            }
        }
    }
    for (const auto& [cycle, values] : changes)
        out << '#' << std::llround(1e6 * timeline.microseconds(cycle)) << '\n' << values;
}

}  // namespace davsim::report
