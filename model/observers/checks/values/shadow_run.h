// Runs a kernel's shadow on the inputs of one block, and serves its calls. davsim/value_notes.h describes both.
#pragma once

#include <functional>

#include "model/base/chip/global_memory.h"
#include "model/observers/checks/values/inputs.h"
#include "model/observers/checks/values/origins.h"

namespace davsim::model {

struct Shadow {
    isa::ShadowProgram program = nullptr;
    uint64_t frame_bytes = 0;
    BlockInputs inputs;
};

// A value that is not sound has been used.
struct BadUse {
    const isa::Site* site;
    isa::ValueUse use;
    isa::Tag tag;
    const Origins& origins;
};

// It ends early where the shadow may no longer be doing what the kernel did, or after `rounds` of its loops.
void run_shadow(Shadow& shadow, const GlobalMemory& gm, uint64_t rounds,
                const std::function<void(const BadUse&)>& report);

}  // namespace davsim::model
