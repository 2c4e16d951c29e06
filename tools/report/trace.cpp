// Events are written one at a time, since a tree of them all would take ten times the file's size.
#include "tools/report/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace davsim::report {
namespace {

// By a track's rank. chrome://tracing refuses a name that it does not know.
constexpr std::array kColours = {"startup", "rail_idle", "rail_response", "rail_animation", "yellow", "good", "olive"};

std::string literal(const std::string& text) { return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace); }

constexpr std::string_view kOnThread = R"(,"s":"t")";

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
        for (const Timeline::Track& track : timeline.tracks)
            tracks_.push_back(fmt::format(R"("pid":{},"tid":{})", literal(track.core), literal(track.name)));
        for (const Timeline::Instruction& instruction : timeline.instructions) {
            names_.push_back(literal(instruction.name));
            arguments_.push_back(fmt::format(R"("code":{},"detail":{},"pc_addr":"NA")", literal(instruction.code),
                                             literal(instruction.detail)));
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
            case Step::Kind::Cut: return event('i', R"("later events are left out")", track, cycle, kOnThread);
            case Step::Kind::Resumption: return event('i', R"("the last events follow")", track, cycle, kOnThread);
            case Step::Kind::Mark: return write_mark(timeline_.marks[index], cycle);
        }
    }

    // Perfetto counts whole nanoseconds, and neighbours that its rounding made overlap would be nested wrongly.
    double nanoseconds(uint64_t cycle) const { return std::round(1000 * timeline_.microseconds(cycle)); }

    void event(char phase, std::string_view name, size_t track, uint64_t cycle, std::string_view more) {
        out_ << std::exchange(separator_, ",\n")
             << fmt::format(R"({{"ph":"{}","name":{},{},"ts":{:.3f}{}}})", phase, name, tracks_[track],
                            nanoseconds(cycle) / 1000, more);
    }

    void sort_index(std::string_view of, size_t track, size_t index) {
        event('M', fmt::format(R"("{}_sort_index")", of), track, 0,
              fmt::format(R"(,"args":{{"sort_index":{}}})", index));
    }

    // What became of a set or a wait, as further arguments.
    std::string outcome_of(size_t number, const Timeline::Span& span) const {
        const Timeline::Track& track = timeline_.tracks[number];
        if (!span.waits) return track.untaken_sets.contains({span.end, span.instruction}) ? R"(,"taken":false)" : "";
        if (&span == &track.spans.back() && track.waits_at) return R"(,"passed":false)";
        const auto found = arriving_.find({number, span.end, span.instruction});
        return found != arriving_.end() ? set_of(timeline_.arrows[found->second]) : "";
    }

    std::string set_of(const Timeline::Arrow& arrow) const {
        const Timeline::Track& from = timeline_.tracks[arrow.from_track];
        return fmt::format(R"(,"set_code":{},"set_core":{},"set_pipe":{},"set_cycle":{})",
                           literal(timeline_.instructions[arrow.set].code), literal(from.core), literal(from.name),
                           arrow.from);
    }

    void write_span(char phase, size_t track, size_t index) {
        const Timeline::Span& span = timeline_.tracks[track].spans[index];
        const double duration = (nanoseconds(span.end) - nanoseconds(span.start)) / 1000;
        event(phase, names_[span.instruction], track, phase == 'E' ? span.end : span.start,
              fmt::format(R"({},"cname":"{}","args":{{{},"start_cycle":{},"cycles":{}{}}})",
                          phase == 'X' ? fmt::format(R"(,"dur":{:.3f})", duration) : "",
                          span.waits ? "grey" : kColours.at(timeline_.tracks[track].rank), arguments_[span.instruction],
                          span.began, span.end - span.began, outcome_of(track, span)));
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
        event('i', names_[arrow.wait], arrow.to_track, arrow.to,
              fmt::format(R"({},"args":{{{}{}}})", kOnThread, arguments_[arrow.wait], set_of(arrow)));
    }

    void write_arrow_end(char phase, size_t arrow, size_t track, uint64_t cycle) {
        event(phase, R"("flag")", track, cycle, fmt::format(R"(,"cat":"flag","id":{})", arrow + 1));
    }

    void write_mark(const Timeline::Mark& mark, uint64_t cycle) {
        event('i', literal(mark.kind), mark.track, cycle,
              fmt::format(R"(,"s":"t","cat":"finding","cname":"terrible","args":{{"finding":{},"message":{},"note":{},)"
                          R"("code":{},"start_cycle":{},"cycles":{}}})",
                          mark.finding, literal(mark.message), literal(mark.note), literal(mark.code), mark.start,
                          mark.end - mark.start));
    }

    std::ostream& out_;
    const Timeline& timeline_;
    std::vector<std::string> tracks_, names_, arguments_;  // as JSON text
    std::map<Moment, std::vector<size_t>> leaving_;        // arrows, by their sets
    std::map<Moment, size_t> arriving_;                    // and by their waits
    std::vector<bool> has_tail_;                           // the timeline may lack an arrow's set
    const char* separator_ = "\n";
};

}  // namespace

void write_trace(std::ostream& out, const Timeline& timeline) { TraceWriter(out, timeline).write(); }

}  // namespace davsim::report
