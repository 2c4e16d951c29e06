// Tries changes that a kernel's author could make to a vector function, and keeps those that make it faster.
#pragma once

#include "model/vector/analysis/analysis.h"
#include "model/vector/compiler/compiled_function.h"
#include "model/vector/core/schedule.h"

namespace davsim::model {

struct TimedFunction {
    VectorCode recording;
    std::span<const isa::Site* const> sites;  // of the recording
    const VectorSettings& settings;
    const CompiledFunction& compiled;
    const Schedule& schedule;  // of the compiled code

    const isa::Site* site_of(uint32_t compiled_instruction) const {
        return sites[compiled.origin(compiled_instruction).instruction];
    }
};

// The fastest first.
std::vector<VectorAnalysis::Improvement> improvements_of(const TimedFunction& function);

}  // namespace davsim::model
