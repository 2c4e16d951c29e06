// The model's front door: runs one launch on a fresh chip.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "model/checks/selection.h"
#include "model/memory/global_memory.h"
#include "model/results.h"
#include "model/settings.h"

namespace davsim::model {

struct Launch {
    std::string kernel;
    uint32_t blocks = 1;
    // One block's scalar programs, which issue through ScalarUnit::current(). Either may be empty.
    std::function<void()> vector_program;
    std::function<void()> cube_program = nullptr;
    uint32_t vectors_per_block = 1;
    Checks checks = {};
};

// What is wrong with the kernel comes back as findings. SystemC's state is global, so calls must not overlap.
LaunchResult simulate(const Settings& settings, GlobalMemory& gm, const Launch& launch);

}  // namespace davsim::model
