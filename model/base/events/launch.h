// What the chip is asked to run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "davsim/threads.h"
#include "model/base/chip/start.h"

namespace davsim::model {

// What a launch does to memory. It is timed in any case.
enum class Effects {
    All,
    AllButMmad,  // spares the host the products, which leaves L0C as it was
    None,
    TimeAlone,  // the addresses of its copies need not even exist
};

struct Launch {
    std::string kernel;
    uint32_t blocks = 1;
    // One block's scalar programs, which issue through Processor::current(). Either may be empty.
    std::function<void()> vector_program;
    std::function<void()> cube_program = nullptr;
    uint32_t vectors_per_block = 1;
    Effects effects = Effects::All;
    const isa::Site* definition = nullptr;
    // Host memory that the programs may reach, since their arguments are there.
    std::span<const std::byte> arguments = {};
    bool unmixed = false;     // declared __vector__ or __cube__, for which a card runs no scheduler of cross-core flags
    bool batch_mode = false;  // it starts only once all the cores that it can use are free
    uint32_t released_ub_bytes = 0;  // of the reserve at the top of UB
    uint32_t static_ub_bytes = 0;
    std::optional<uint32_t> dynamic_ub_bytes = std::nullopt;

    // Whether its result is to have all of its outset, and the outset that it borrows if it repeats another launch.
    // It then needs an idle chip, and leaves no trace in L2.
    bool keeps_outset = false;
    const Outset* repeats = nullptr;

    // For a kernel that is SIMT code as a whole: the size of a block, and how its blocks are arranged.
    std::optional<isa::Dim3> threads = std::nullopt;
    isa::Dim3 grid = {};
    // For any SIMT code: its stack, if not the config's, and the variables that it shares with the simulator.
    std::optional<uint32_t> thread_stack_bytes = std::nullopt;
    isa::ThreadState* thread_state = nullptr;
    bool* loop_progress = nullptr;

    // Whether each block has a cube core, and so a cluster to itself.
    bool uses_cubes() const { return cube_program != nullptr; }
    bool changes_memory() const { return effects == Effects::All || effects == Effects::AllButMmad; }
};

}  // namespace davsim::model
