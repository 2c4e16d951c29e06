// What a launch leaves behind: its cycles and its findings, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/checks/race.h"
#include "model/frames.h"
#include "model/profile/profile.h"

namespace davsim::model {

struct FindingSite {
    std::string core;  // such as "core0.veccore1"; empty on the host
    std::string pipe;  // such as "MTE2"; empty on the host
    Frames frames;
    std::string note;  // what this site has to do with the finding, where the message does not say
};

enum class Severity { Warning, Error };

struct Finding {
    std::string kind;  // such as "out-of-bounds"
    Severity severity = Severity::Error;
    std::string message;
    uint64_t count = 1;
    std::vector<FindingSite> sites;
    bool fatal = false;  // it ended the launch, as a fault or a hang does on a card
};

struct PipeResult {
    std::string name;
    Cycles busy_cycles = 0;  // with work under way, and not merely waiting
    uint64_t instructions = 0;
};

struct CoreResult {
    std::string name;
    uint32_t first_block = 0;
    uint32_t blocks = 0;
    Cycles cycles = 0;  // from the start of the launch to the end of this core's last block
    std::vector<PipeResult> pipes;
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

// Sums over every call on every core.
struct VectorFunctionResult {
    Frames frames;
    uint64_t calls = 0;
    Cycles cycles = 0;
    uint64_t instructions = 0;
    std::optional<VectorFunctionLimits> limits = std::nullopt;  // in a profile
};

struct LaunchResult {
    std::string kernel;
    uint32_t blocks = 0;
    Cycles cycles = 0;
    double time_us = 0;
    uint64_t hbm_bytes = 0;  // read and written, past L2
    std::vector<CoreResult> cores;
    std::vector<VectorFunctionResult> vector_functions;
    std::vector<Finding> findings;
    std::vector<Race> races;  // those among the findings; their sites last only as long as the launch
    std::optional<Profile> profile;
};

}  // namespace davsim::model
