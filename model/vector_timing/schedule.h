// How long one vector function takes on the out-of-order vector unit.
#pragma once

#include <span>
#include <vector>

#include "davsim/encoding.h"
#include "model/results.h"
#include "model/vector_timing/vector_settings.h"

namespace davsim::model {

struct VectorTiming {
    Cycles cycles = 0;  // with start-up and drain
};

// Throws isa::Fault, with `instruction` set, for an instruction that the config has no figures for.
VectorTiming time_vector_function(std::span<const isa::VectorInstruction> recording, const VectorSettings& settings);

// The cycle in which each instruction issues, counted from the start of the function. Throws likewise.
std::vector<Cycles> issue_cycles(std::span<const isa::VectorInstruction> recording, const VectorSettings& settings);

}  // namespace davsim::model
