// Events are written one at a time, since a tree of them all would take ten times the file's size.
#include "tools/report/trace.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>

namespace davsim::report {
namespace {

// By a track's rank. chrome://tracing refuses a name that it does not know.
constexpr std::array kColours = {"startup", "rail_idle", "rail_response", "rail_animation", "yellow", "good", "olive"};

std::string literal(const std::string& text) { return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace); }

class TraceWriter {
public:
    TraceWriter(std::ostream& out, const Timeline& timeline) : out_(out), timeline_(timeline) {
        for (const Timeline::Track& track : timeline.tracks)
            tracks_.push_back(fmt::format(R"("pid":{},"tid":{})", literal(track.core), literal(track.name)));
        for (const Timeline::Instruction& instruction : timeline.instructions) {
            names_.push_back(literal(instruction.name));
            arguments_.push_back(fmt::format(R"("code":{},"detail":{},"pc_addr":"NA")", literal(instruction.code),
                                             literal(instruction.detail)));
        }
        for (const Timeline::Arrow& arrow : timeline.arrows) arrows_[{arrow.from_track, arrow.from}].push_back(arrow);
    }

    void write() {
        out_ << R"({"displayTimeUnit":"ns","profilingType":"op","schemaVersion":2,"traceEvents":[)";
        for (size_t at = 0; at < tracks_.size(); ++at) {
            const Timeline::Track& track = timeline_.tracks[at];
            if (at == 0 || track.core != timeline_.tracks[at - 1].core) sort_index("process", at, at);
            sort_index("thread", at, track.rank);
            for (const Timeline::Span& span : track.spans) write_span(at, span);
            if (track.spans_end) event('i', R"("later events are left out")", at, *track.spans_end, R"(,"s":"t")");
        }
        out_ << "\n]}\n";
    }

private:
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

    void write_span(size_t track, const Timeline::Span& span) {
        const std::string& name = names_[span.instruction];
        const std::string more = fmt::format(R"(,"cname":"{}","args":{{{},"start_cycle":{},"cycles":{}}})",
                                             span.waits ? "grey" : kColours.at(timeline_.tracks[track].rank),
                                             arguments_[span.instruction], span.began, span.end - span.began);
        const bool is_set = span.began == span.end;
        if (!is_set && timeline_.instructions[span.instruction].name != "WAIT_FLAG") {
            const double duration = (nanoseconds(span.end) - nanoseconds(span.start)) / 1000;
            return event('X', name, track, span.start, fmt::format(R"(,"dur":{:.3f}{})", duration, more));
        }
        event('B', name, track, span.start, more);
        if (is_set) write_arrows(track, span.start);
        event('E', name, track, span.end, more);
    }

    // An arrow leaves the event that is open, and reaches the next to begin: the work that the wait held back.
    void write_arrows(size_t track, uint64_t cycle) {
        const auto leaving = arrows_.extract({track, cycle});
        if (leaving.empty()) return;
        for (const Timeline::Arrow& arrow : leaving.mapped()) {
            const std::string more = fmt::format(R"(,"cat":"flag","id":{})", ++last_arrow_);
            event('s', R"("flag")", track, cycle, more);
            event('f', R"("flag")", arrow.to_track, arrow.to, more);
        }
    }

    std::ostream& out_;
    const Timeline& timeline_;
    std::vector<std::string> tracks_, names_, arguments_;  // as JSON text
    std::map<std::pair<size_t, uint64_t>, std::vector<Timeline::Arrow>> arrows_;
    const char* separator_ = "\n";
    uint64_t last_arrow_ = 0;
};

}  // namespace

void write_trace(std::ostream& out, const Timeline& timeline) { TraceWriter(out, timeline).write(); }

}  // namespace davsim::report
