// One change that would make a launch faster, as plain data. docs/reports.md lists the kinds.
#pragma once

#include <functional>
#include <string>

#include "model/base/chip/cycles.h"
#include "model/base/results/frames.h"

namespace davsim::model {

struct Advice {
    std::string kind;
    Frames frames;  // the innermost that is not a library's is where to make the change
    std::string message;
    Cycles cycles;  // of the whole launch, once it is followed
};

// Where the host's code made a launch. It is slow to find, so it is asked for only when advice points there.
using LaunchLines = std::function<Frames()>;

}  // namespace davsim::model
