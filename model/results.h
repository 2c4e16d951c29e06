// What a launch leaves behind: its cycles and its findings, as plain data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace davsim::model {

using Cycles = uint64_t;

struct Frame {
    std::string file;
    uint32_t line = 0;
    std::string function;
};

// From the intrinsic out to the kernel.
using Frames = std::vector<Frame>;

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
    uint32_t blocks = 0;
    Cycles cycles = 0;  // from the start of the launch to the end of this core's last block
    std::vector<PipeResult> pipes;
};

// Sums over every call on every core.
struct VectorFunctionResult {
    Frames frames;
    uint64_t calls = 0;
    Cycles cycles = 0;
    uint64_t instructions = 0;
};

struct LaunchResult {
    std::string kernel;
    uint32_t blocks = 0;
    Cycles cycles = 0;
    double time_us = 0;
    std::vector<CoreResult> cores;
    std::vector<VectorFunctionResult> vector_functions;
    std::vector<Finding> findings;
};

}  // namespace davsim::model
