#include "tools/report/waveform.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/container/flat_map.hpp>
#include <charconv>
#include <cmath>
#include <map>

#include "tools/report/text_stream.h"

namespace davsim::report {
namespace {

// The codes of a track's signals are a letter and the track's number.
void declare_signals(TextStream& out, const Timeline& timeline) {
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

// Of a track's three signals together, or of the one for its findings.
struct Value {
    enum class State : uint8_t { Idle, Busy, Waiting, Unknown, NoFinding, Finding };

    State state = State::Idle;
    uint32_t line = 0;

    auto operator<=>(const Value&) const = default;
};
using enum Value::State;

// By the cycle from which they hold.
using Values = boost::container::flat_map<uint64_t, Value>;

Values values_of(const Timeline& timeline, size_t number) {
    const Timeline::Track& track = timeline.tracks[number];

    // A wait is recorded when it ends, so nothing is known after the last span that began before the cut.
    uint64_t gap_start = track.spans_end ? 0 : UINT64_MAX;
    const uint64_t gap_end = track.spans_resume.value_or(UINT64_MAX);
    for (const Timeline::Span& span : track.spans) {
        if (span.start < span.end && span.began < track.spans_end.value_or(0)) gap_start = span.end;
    }
    const auto between_spans = [&](uint64_t cycle) {
        return Value{cycle >= gap_start && cycle < gap_end ? Unknown : Idle};
    };

    Values values = {{0, between_spans(0)}};
    if (track.spans_resume) values[gap_end] = {Idle};
    for (const Timeline::Span& span : track.spans) {
        if (span.start == span.end && !span.waits) continue;
        values.erase(values.upper_bound(span.start), values.upper_bound(span.end));
        values[span.start] = {span.waits ? Waiting : Busy, timeline.instructions[span.instruction].line};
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
        values[cycle] = {open > 0 ? Finding : NoFinding};
    }
    return values;
}

struct Change {
    uint64_t cycle;
    size_t track;
    std::optional<Value> value;  // none where only the time is to be written

    auto operator<=>(const Change&) const = default;
};

std::vector<Change> changes_of(const Timeline& timeline) {
    // Viewers show nothing of a value that comes at the very end, as a failure's do.
    std::vector<Change> changes = {{timeline.cycles + (timeline.completed ? 0 : 1), 0, std::nullopt}};
    for (size_t track = 0; track < timeline.tracks.size(); ++track) {
        for (const Values& signals : {values_of(timeline, track), findings_of(timeline, track)}) {
            std::optional<Value> last;
            for (const auto& [cycle, value] : signals) {
                if (std::exchange(last, value) != value) changes.push_back({cycle, track, value});
            }
        }
    }
    std::ranges::sort(changes);
    return changes;
}

void write_value(TextStream& out, size_t track, Value value) {
    if (value.state == NoFinding || value.state == Finding) {
        out << (value.state == Finding ? "1f" : "0f") << track << '\n';
    } else if (value.state == Unknown) {
        out << "xu" << track << "\nxw" << track << "\nbx l" << track << '\n';
    } else {
        std::array<char, 32> bits{};
        const char* const end = std::to_chars(bits.begin(), bits.end(), value.line, 2).ptr;
        out << (value.state == Busy ? "1u" : "0u") << track << (value.state == Waiting ? "\n1w" : "\n0w") << track
            << "\nb" << std::string_view(bits.data(), end) << " l" << track << '\n';
    }
}

}  // namespace

void write_waveform(std::ostream& out, const Timeline& timeline) {
    TextStream text(out);
    declare_signals(text, timeline);
    std::optional<uint64_t> now;
    for (const auto& [cycle, track, value] : changes_of(timeline)) {
        if (std::exchange(now, cycle) != cycle)
            text << '#' << static_cast<uint64_t>(std::llround(1e6 * timeline.microseconds(cycle))) << '\n';
        if (value) write_value(text, track, *value);
    }
}

}  // namespace davsim::report
