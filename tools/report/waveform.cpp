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
    }
    out << "$upscope $end\n$upscope $end\n$enddefinitions $end\n";
}

// By the cycle from which they hold.
std::map<uint64_t, std::string> values_of(const Timeline& timeline, size_t number) {
    const auto state = [&](bool busy, bool waiting, uint32_t line) {
        return fmt::format("{1:d}u{0}\n{2:d}w{0}\nb{3:b} l{0}\n", number, busy, waiting, line);
    };
    const Timeline::Track& track = timeline.tracks[number];
    const std::string idle = state(false, false, 0);
    std::map<uint64_t, std::string> values = {{0, idle}};
    for (const Timeline::Span& span : track.spans) {
        if (span.start == span.end) continue;
        values[span.start] = state(!span.waits, span.waits, timeline.instructions[span.instruction].line);
        values[span.end] = idle;
    }
    // A wait is recorded when it ends, so all after the last span is unknown.
    if (track.spans_end) values.rbegin()->second = fmt::format("xu{0}\nxw{0}\nbx l{0}\n", number);
    return values;
}

}  // namespace

void write_waveform(std::ostream& out, const Timeline& timeline) {
    declare_signals(out, timeline);
    std::map<uint64_t, std::string> changes = {{timeline.cycles, ""}};
    for (size_t track = 0; track < timeline.tracks.size(); ++track) {
        std::string last;
        for (const auto& [cycle, values] : values_of(timeline, track)) {
            if (std::exchange(last, values) != values) changes[cycle] += values;
        }
    }
    for (const auto& [cycle, values] : changes)
        out << '#' << std::llround(1e6 * timeline.microseconds(cycle)) << '\n' << values;
}

}  // namespace davsim::report
