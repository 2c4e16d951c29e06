// A place in the user's source.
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

}  // namespace davsim::model
