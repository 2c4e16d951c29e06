// What a launch leaves behind.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/base/chip/core_id.h"
#include "model/base/chip/cycles.h"
#include "model/base/chip/start.h"
#include "model/base/results/finding.h"

namespace davsim::model {

struct VectorFunction;

struct PipeResult {
    isa::Pipe pipe;
    Cycles busy_cycles = 0;  // with work under way, and not merely waiting
    uint64_t instructions = 0;
};

struct CoreResult {
    CoreId id;
    uint32_t first_block = 0;
    uint32_t blocks = 0;
    Cycles cycles = 0;  // from the start of the launch to the end of this core's last block
    std::vector<PipeResult> pipes = {};
};

// Sums over every call on every core.
struct VectorFunctionResult {
    Frames frames;
    std::shared_ptr<const VectorFunction> longest_call;
    uint64_t calls = 0;
    uint64_t fused_calls = 0;  // with the call before, so that only the cycles that they add are counted
    Cycles cycles = 0;
    uint64_t instructions = 0;          // of the source
    uint64_t dropped_instructions = 0;  // of those, by fusion
};

struct LaunchResult {
    std::string kernel;
    uint32_t blocks = 0;
    Cycles cycles = 0;
    double time_us = 0;
    uint64_t hbm_bytes = 0;  // read and written, past L2
    Outset outset;
    std::vector<CoreResult> cores;
    std::vector<VectorFunctionResult> vector_functions;
    std::vector<Finding> findings;  // the hardware itself gives only the one that ended the launch
    // Owns the sites that the launch made for calls that were not inlined. Observers may still point to them.
    std::shared_ptr<const void> sites;
};

}  // namespace davsim::model
