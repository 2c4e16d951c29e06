// The way that one element came, from its last store back to the launch's inputs.
#pragma once

#include <string>
#include <vector>

#include "model/base/chip/core_id.h"
#include "model/base/chip/cycles.h"
#include "model/base/results/frames.h"

namespace davsim::model {

// One instruction of the source, however often it had a part.
struct TraceStep {
    Frames frames;
    std::string instruction;
    PipeId pipe;  // and the cycle, of its last execution
    Cycles cycle = 0;
    uint64_t count = 0;
    std::vector<std::string> details = {};
    std::vector<std::string> alerts = {};
};

struct ValueTrace {
    std::string element;  // such as "y[3, 17]"
    std::string value;
    std::vector<TraceStep> steps = {};  // the latest first
    std::vector<std::string> inputs = {};
    std::vector<std::string> notes = {};
};

}  // namespace davsim::model
