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

// What a launch does to memory. Without its effects it is still timed. AllButMmad spares the host the
// products, which leaves L0C as it was.
enum class Effects { All, None, AllButMmad };

struct Launch {
    std::string kernel;
    uint32_t blocks = 1;
    // One block's scalar programs, which issue through ScalarUnit::current(). Either may be empty.
    std::function<void()> vector_program;
    std::function<void()> cube_program = nullptr;
    uint32_t vectors_per_block = 1;
    Checks checks = {};
    Effects effects = Effects::All;
    bool profiles = false;
    // Asked once a profiled launch has ended, since advice takes many times as long as the launch's own timing.
    std::function<bool(const LaunchResult&)> wants_advice = nullptr;
    // Called now and then with the present cycle, and the blocks that have been started.
    std::function<void(Cycles, uint32_t)> progress = nullptr;
};

// What is wrong with the kernel comes back as findings. SystemC's state is global, so calls must not overlap.
LaunchResult simulate(const Settings& settings, GlobalMemory& gm, const Launch& launch);

}  // namespace davsim::model
