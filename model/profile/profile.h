// Where a launch's cycles went and what to change, as plain data. docs/reports.md defines each figure.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/frames.h"

namespace davsim::model {

struct Totals {
    uint64_t count = 0;
    Cycles cycles = 0;  // in which it kept its pipe busy; where work overlaps, the earlier has them
    Cycles stall_cycles = 0;
    uint64_t bytes = 0;

    Totals& operator+=(const Totals& other);
};

// One instruction of the program, however often and on however many cores it ran.
struct InstructionProfile {
    Frames frames;  // empty for the start of a block
    std::string name;
    std::string pipe;
    std::string detail;  // such as "PIPE:MTE2,TRIGGERPIPE:V,FLAGID:0"
    Totals totals;
    std::map<std::string, Cycles> critical_cycles;  // by cause
};

struct Span {
    Cycles start;
    Cycles end;
    uint32_t instruction;
    bool waits;
};

struct LaneProfile {
    std::string core;
    std::string pipe;
    std::map<std::string, Cycles> stalls;  // by cause; with the busy cycles they add up to the launch's
    std::map<uint32_t, Totals> instructions;
    std::vector<Span> spans;
    std::optional<Cycles> spans_end;  // where the spans stop, if they were cut short
    std::vector<Cycles> occupancy;    // the busy cycles in each of equal slices of the launch
};

// From a set to the wait that it ends.
struct Arrow {
    uint32_t from_lane, to_lane;
    Cycles from, to;
};

struct CriticalSpan {
    uint32_t lane;
    Cycles start, end;
};

struct Advice {
    std::string kind;
    Frames frames;
    std::string message;
    Cycles cycles;  // of the whole launch, once it is followed
};

struct Roofline {
    struct Unit {
        std::string name;
        uint64_t operations;
        double peak_per_cycle;  // on the launch's cores, for its types
    };

    uint64_t gm_bytes = 0;
    double gm_peak_per_cycle = 0;
    std::vector<Unit> units;
};

struct UbRange {
    uint64_t address, bytes;
    uint32_t instruction;  // the first to write there
};

struct Profile {
    std::vector<InstructionProfile> instructions;
    std::vector<LaneProfile> lanes;
    std::vector<Arrow> arrows;
    std::vector<CriticalSpan> critical_spans;  // empty if the path was too long to keep in order
    Cycles slice_cycles = 0;
    bool has_timeline = true;
    Roofline roofline;
    std::vector<UbRange> ub;  // of the first vector core
    std::vector<Advice> advice;
    std::vector<std::string> left_out;
};

}  // namespace davsim::model
