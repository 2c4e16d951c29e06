// Libraries load, store and move registers as integers of the right width, whatever the lanes hold.
#pragma once

#include <span>
#include <vector>

#include "davsim/encoding.h"

namespace davsim::model {

// For each instruction of a vector function, the type of what it makes or stores. One that only moves integers takes
// it from the instruction that computed them, or else from one that computes with them.
std::vector<isa::Type> lane_types(std::span<const isa::VectorInstruction> instructions);

}  // namespace davsim::model
