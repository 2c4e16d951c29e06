// Where a launch's cycles went and what to change, as plain data. docs/reports.md defines each figure.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/base/results/doubt.h"
#include "model/base/results/launch_result.h"
#include "model/observers/profile/advice.h"
#include "model/observers/profile/thread_profile.h"
#include "model/observers/profile/timeline.h"

namespace davsim::model {

// What an instruction on the critical path spent its time on.
enum class Cause : uint8_t { Launch, Scalar, Work, Latency, Bandwidth, Synchronisation };

enum class Idleness : uint8_t { Launch, EmptyQueue, FullQueue, Barrier, UnitFlag, OtherCore, Finished, Failure };
// Why a pipe was not busy. A pipe stands for waiting on that pipe of the same core.
using Stall = std::variant<Idleness, isa::Pipe>;

// As reports spell them.
std::string_view name_of(Cause cause);
std::string_view name_of(const Stall& stall);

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
    isa::Pipe pipe;
    std::string detail;           // such as "PIPE:MTE2,TRIGGERPIPE:V,FLAGID:0"
    bool is_scalar_code = false;  // a stretch of it, and not one instruction
    // Only of a vector or SIMT function: its frames, from the one in which it opens.
    Frames function = {};
    Totals totals = {};
    std::map<Cause, Cycles> critical_cycles = {};
};

struct PipeProfile {
    PipeId id;
    std::map<Stall, Cycles> stalls = {};  // with the busy cycles they add up to the launch's
    std::map<uint32_t, Totals> instructions = {};
    PipeTimeline timeline;
    std::vector<Cycles> occupancy;  // the busy cycles in each of equal slices of the launch
    Cycles critical_cycles = 0;
};

// Of a function's longest call.
struct VectorFunctionLimits {
    struct Line {
        Frames frames;
        std::string name;
        uint64_t count;
        Cycles cycles;
        Cycles conflict_cycles;
    };

    std::string limit;
    Cycles cycles;
    Cycles conflict_cycles;
    uint32_t live_vectors;
    uint32_t live_predicates;
    uint64_t spills;
    std::vector<Line> lines;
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
    // The launch has failed. The totals are those up to then, and there is no critical path and no roofline.
    bool is_partial = false;
    std::vector<InstructionProfile> instructions;
    std::vector<PipeProfile> pipes;
    std::vector<Arrow> arrows;
    std::vector<CriticalSpan> critical_spans;  // empty if the path was too long to keep in order
    std::vector<Mark> marks;                   // the failure, and then races
    Cycles slice_cycles = 0;
    bool has_timeline = true;
    Roofline roofline;
    std::vector<UbRange> ub;                               // of the first vector core
    std::map<size_t, VectorFunctionLimits> vector_limits;  // by index into LaunchResult::vector_functions
    std::vector<ThreadFunctionProfile> thread_functions;
    std::vector<Advice> advice;
    std::vector<std::string> left_out;
};

// What the hardware gave, with all that the observers found.
struct LaunchReport : LaunchResult {
    std::optional<Profile> profile = std::nullopt;
    std::vector<Doubt> doubts = {};
};

}  // namespace davsim::model
