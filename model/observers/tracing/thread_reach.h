// The bytes that a call's threads have touched, roughly: enough to map UB, and to tell what a flag is for.
#pragma once

#include <cstdint>

#include "model/base/chip/memories.h"

namespace davsim::model {

// From the first byte to the last that one line touched, in UB or in one allocation.
struct ThreadReach {
    isa::Space space;
    AccessKind kind;
    uint64_t begin, end;
};

}  // namespace davsim::model
