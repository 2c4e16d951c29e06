// A launch's detail as plain data, with the vendor's names, for the writers of traces, tables and waveforms.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "tools/report/run_record.h"

namespace davsim::report {

struct Timeline {
    struct Instruction {
        std::string name, detail;
        std::string code;  // "path:line", or empty
        uint32_t line;
        std::string function;  // that a VF or SIMT_VF runs
    };

    // Where work overlaps in a pipe, the earlier has the time, as in the totals. So only spans without length overlap.
    struct Span {
        uint64_t start, end;
        uint64_t began;  // the start, with the overlap
        size_t instruction;
        bool waits;

        bool is_set() const { return began == end && !waits; }
    };

    struct Total {
        size_t instruction;
        uint64_t count;
        uint64_t cycles;  // busy or waiting
    };

    // One pipe of one core.
    struct Track {
        std::string core, name;
        size_t rank;  // in the vendor's order of tracks
        std::vector<Span> spans;
        // If they were cut short, and if they are whole again before the end. Between the two there may be single ones.
        std::optional<uint64_t> spans_end, spans_resume;
        std::vector<Total> totals;
        std::optional<size_t> waits_at;                      // the instruction, when the launch failed
        std::set<std::pair<uint64_t, size_t>> untaken_sets;  // each one's cycle and instruction
    };

    struct Arrow {
        size_t from_track;
        uint64_t from;
        size_t to_track;
        uint64_t to;
        size_t set, wait;
    };

    // One site of the failure, or one access of a race.
    struct Mark {
        size_t finding;  // which its other sites have too
        std::string kind, message, note, code;
        bool is_fatal;
        size_t track;
        uint64_t start, end;
    };

    double clock_mhz;
    uint64_t cycles;
    bool completed;
    std::vector<Instruction> instructions;
    std::vector<Track> tracks;  // a core's are together
    std::vector<Arrow> arrows;
    std::vector<Mark> marks;

    double microseconds(uint64_t count) const { return static_cast<double>(count) / clock_mhz; }
};

double clock_mhz_of(const RunRecord& record);

Timeline timeline_of(const DetailedLaunch& launch, double clock_mhz);

}  // namespace davsim::report
