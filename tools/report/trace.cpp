// Events are written one at a time, since a tree of them all would take ten times the file's size.
#include "tools/report/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "tools/report/text_stream.h"

namespace davsim::report {
namespace {

// By a track's rank. chrome://tracing refuses a name that it does not know.
constexpr std::array kColours = {"startup", "rail_idle", "rail_response", "rail_animation", "yellow", "good", "olive"};

std::string literal(const std::string& text) { return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace); }

constexpr std::string_view kOnThread = R"(,"s":"t")";

// Written as microseconds.
struct Nanoseconds {
    uint64_t count;
};

TextStream& operator<<(TextStream& out, Nanoseconds time) {
    const auto digit = [&](uint64_t worth) { return static_cast<char>('0' + time.count / worth % 10); };
    return out << time.count / 1000 << '.' << digit(100) << digit(10) << digit(1);
}

// Perfetto takes the events of one time in the order of the file, and an arrow reaches the next to begin.
struct Step {
    // In their order within a cycle. The wait that a failure cuts off may end in the cycle of its start.
    enum class Kind { WaitEnd, Set, ArrowHead, Span, WaitStart, LastWaitEnd, Cut, Resumption, Mark };

    uint64_t cycle;
    Kind kind;
    size_t track;
    size_t index = 0;  // of the span, the arrow or the mark

    auto operator<=>(const Step&) const = default;
};

// A failure stands where the launch ends, and an access where its instruction is drawn.
uint64_t cycle_of(const Timeline::Mark& mark, const Timeline::Track& track) {
    if (mark.is_fatal) return mark.end;
    const auto own = std::ranges::find_if(
        track.spans, [&](const Timeline::Span& span) { return span.began == mark.start && span.end == mark.end; });
    return own != track.spans.end() ? own->start : mark.start;
}

std::vector<Step> steps_of(const Timeline& timeline) {
    using enum Step::Kind;
    std::vector<Step> steps;
    for (size_t at = 0; at < timeline.tracks.size(); ++at) {
        const Timeline::Track& track = timeline.tracks[at];
        for (size_t index = 0; index < track.spans.size(); ++index) {
            const Timeline::Span& span = track.spans[index];
            if (timeline.instructions[span.instruction].name == "WAIT_FLAG") {
                steps.push_back({span.start, WaitStart, at, index});
                steps.push_back({span.end, span.start < span.end ? WaitEnd : LastWaitEnd, at, index});
            } else {
                steps.push_back({span.start, span.is_set() ? Set : Span, at, index});
            }
        }
        if (track.spans_end) steps.push_back({*track.spans_end, Cut, at});
        if (track.spans_resume) steps.push_back({*track.spans_resume, Resumption, at});
    }
    for (size_t index = 0; index < timeline.arrows.size(); ++index)
        steps.push_back({timeline.arrows[index].to, ArrowHead, timeline.arrows[index].to_track, index});
    for (size_t index = 0; index < timeline.marks.size(); ++index) {
        const Timeline::Mark& mark = timeline.marks[index];
        steps.push_back({cycle_of(mark, timeline.tracks[mark.track]), Mark, mark.track, index});
    }
    std::ranges::sort(steps);
    return steps;
}

class TraceWriter {
public:
    TraceWriter(std::ostream& out, const Timeline& timeline)
        : out_(out), timeline_(timeline), has_tail_(timeline.arrows.size()) {
        for (const Timeline::Track& track : timeline.tracks) {
            const std::string core = literal(track.core), pipe = literal(track.name);
            tracks_.push_back(fmt::format(R"("pid":{},"tid":{})", core, pipe));
            setters_.push_back(fmt::format(R"("set_core":{},"set_pipe":{})", core, pipe));
        }
        for (const Timeline::Instruction& instruction : timeline.instructions) {
            names_.push_back(literal(instruction.name));
            codes_.push_back(literal(instruction.code));
            arguments_.push_back(
                fmt::format(R"("code":{},"detail":{},"pc_addr":"NA")", codes_.back(), literal(instruction.detail)));
            if (!instruction.function.empty()) arguments_.back() += R"(,"function":)" + literal(instruction.function);
        }
        for (size_t index = 0; index < timeline.arrows.size(); ++index) {
            const Timeline::Arrow& arrow = timeline.arrows[index];
            leaving_[{arrow.from_track, arrow.from, arrow.set}].push_back(index);
            arriving_.try_emplace({arrow.to_track, arrow.to, arrow.wait}, index);
        }
    }

    void write() {
        out_ << R"({"displayTimeUnit":"ns","profilingType":"op","schemaVersion":2,"traceEvents":[)";
        for (size_t at = 0; at < tracks_.size(); ++at) {
            const Timeline::Track& track = timeline_.tracks[at];
            if (at == 0 || track.core != timeline_.tracks[at - 1].core) sort_index("process", at, at);
            sort_index("thread", at, track.rank);
        }
        for (const Step& step : steps_of(timeline_)) write(step);
        out_ << "\n]}\n";
    }

private:
    using Moment = std::tuple<size_t, uint64_t, size_t>;  // a track, a cycle and an instruction

    void write(const Step& step) {
        const auto& [cycle, kind, track, index] = step;
        switch (kind) {
            case Step::Kind::WaitEnd:
            case Step::Kind::LastWaitEnd: return write_span('E', track, index);
            case Step::Kind::Set: return write_set(track, index);
            case Step::Kind::ArrowHead: return write_arrow_head(index);
            case Step::Kind::Span: return write_span('X', track, index);
            case Step::Kind::WaitStart: return write_span('B', track, index);
            case Step::Kind::Cut: return write_note(R"("later events are left out")", track, cycle);
            case Step::Kind::Resumption: return write_note(R"("the last events follow")", track, cycle);
            case Step::Kind::Mark: return write_mark(timeline_.marks[index], cycle);
        }
    }

    // Perfetto counts whole nanoseconds, and neighbours that its rounding made overlap would be nested wrongly.
    uint64_t nanoseconds(uint64_t cycle) const { return std::llround(1000 * timeline_.microseconds(cycle)); }

    // The caller adds the other members, and the closing brace.
    TextStream& open_event(char phase, std::string_view name, size_t track, uint64_t cycle) {
        return out_ << std::exchange(separator_, ",\n") << R"({"ph":")" << phase << R"(","name":)" << name << ','
                    << tracks_[track] << R"(,"ts":)" << Nanoseconds{nanoseconds(cycle)};
    }

    void write_note(std::string_view name, size_t track, uint64_t cycle) {
        open_event('i', name, track, cycle) << kOnThread << '}';
    }

    void sort_index(std::string_view of, size_t track, size_t index) {
        open_event('M', fmt::format(R"("{}_sort_index")", of), track, 0)
            << R"(,"args":{"sort_index":)" << index << "}}";
    }

    // What became of a set or a wait, as further arguments.
    void write_outcome(size_t number, const Timeline::Span& span) {
        const Timeline::Track& track = timeline_.tracks[number];
        if (!span.waits) {
            if (track.untaken_sets.contains({span.end, span.instruction})) out_ << R"(,"taken":false)";
        } else if (&span == &track.spans.back() && track.waits_at) {
            out_ << R"(,"passed":false)";
        } else if (const auto found = arriving_.find({number, span.end, span.instruction}); found != arriving_.end()) {
            write_origin(timeline_.arrows[found->second]);
        }
    }

    void write_origin(const Timeline::Arrow& arrow) {
        out_ << R"(,"set_code":)" << codes_[arrow.set] << ',' << setters_[arrow.from_track] << R"(,"set_cycle":)"
             << arrow.from;
    }

    void write_span(char phase, size_t track, size_t index) {
        const Timeline::Span& span = timeline_.tracks[track].spans[index];
        open_event(phase, names_[span.instruction], track, phase == 'E' ? span.end : span.start);
        if (phase == 'X') out_ << R"(,"dur":)" << Nanoseconds{nanoseconds(span.end) - nanoseconds(span.start)};
        out_ << R"(,"cname":")" << (span.waits ? "grey" : kColours.at(timeline_.tracks[track].rank)) << R"(","args":{)"
             << arguments_[span.instruction] << R"(,"start_cycle":)" << span.began << R"(,"cycles":)"
             << span.end - span.began;
        write_outcome(track, span);
        out_ << "}}";
    }

    // An arrow leaves the event that is open.
    void write_set(size_t track, size_t index) {
        const Timeline::Span& set = timeline_.tracks[track].spans[index];
        write_span('B', track, index);
        if (const auto leaving = leaving_.extract({track, set.start, set.instruction})) {
            for (const size_t arrow : leaving.mapped()) {
                write_arrow_end('s', arrow, track, set.start);
                has_tail_[arrow] = true;
            }
        }
        write_span('E', track, index);
    }

    // It reaches the work that the wait held back. Where nothing follows, an instant stands for the wait.
    void write_arrow_head(size_t index) {
        if (!has_tail_[index]) return;
        const Timeline::Arrow& arrow = timeline_.arrows[index];
        write_arrow_end('f', index, arrow.to_track, arrow.to);
        const std::vector<Timeline::Span>& spans = timeline_.tracks[arrow.to_track].spans;
        if (!spans.empty() && spans.back().start >= arrow.to + (spans.back().is_set() ? 1 : 0)) return;
        open_event('i', names_[arrow.wait], arrow.to_track, arrow.to)
            << kOnThread << R"(,"args":{)" << arguments_[arrow.wait];
        write_origin(arrow);
        out_ << "}}";
    }

    void write_arrow_end(char phase, size_t arrow, size_t track, uint64_t cycle) {
        open_event(phase, R"("flag")", track, cycle) << R"(,"cat":"flag","id":)" << arrow + 1 << '}';
    }

    void write_mark(const Timeline::Mark& mark, uint64_t cycle) {
        open_event('i', literal(mark.kind), mark.track, cycle)
            << kOnThread << R"(,"cat":"finding","cname":"terrible","args":{"finding":)" << mark.finding
            << R"(,"message":)" << literal(mark.message) << R"(,"note":)" << literal(mark.note) << R"(,"code":)"
            << literal(mark.code) << R"(,"start_cycle":)" << mark.start << R"(,"cycles":)" << mark.end - mark.start
            << "}}";
    }

    TextStream out_;
    const Timeline& timeline_;
    std::vector<std::string> tracks_, setters_, names_, codes_, arguments_;  // as JSON text
    std::map<Moment, std::vector<size_t>> leaving_;                          // arrows, by their sets
    std::map<Moment, size_t> arriving_;                                      // and by their waits
    std::vector<bool> has_tail_;                                             // the timeline may lack an arrow's set
    std::string_view separator_ = "\n";
};

}  // namespace

void write_trace(std::ostream& out, const Timeline& timeline) { TraceWriter(out, timeline).write(); }

}  // namespace davsim::report
