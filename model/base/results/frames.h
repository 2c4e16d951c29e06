// A place in the user's source.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "davsim/site.h"

namespace davsim::model {

struct Frame {
    std::string file;
    uint32_t line = 0;
    std::string function;
};

// From the intrinsic out to the kernel.
using Frames = std::vector<Frame>;

Frames frames_of(const isa::Site* site);
// The same text for the same place in the source, whichever core is there.
std::string source_key(const isa::Site* site);

}  // namespace davsim::model
