// All that a launch's scalar units did that takes time or orders anything, so that it can be changed and timed again.
#pragma once

#include <array>
#include <variant>
#include <vector>

#include "davsim/buffer_notes.h"
#include "model/base/events/events.h"

namespace davsim::model {

struct Step {
    // S waits for the pipe to finish. Pipe::All is pipe_barrier(PIPE_ALL), and Pipe::S waits for nothing.
    struct Drain {
        const isa::Site* site;
    };

    Cycles scalar_cycles;  // that come before it
    isa::Pipe pipe;
    std::variant<Command, Drain, ScalarAccess> action;
    bool polls = false;
    // For a step that many blocks follow: each so many of them move the same bytes of GM. With 0, all do.
    uint32_t sharers = 0;

    // Null for any other step.
    const isa::Operation* operation() const {
        const auto* command = std::get_if<Command>(&action);
        return command != nullptr ? command->operation() : nullptr;
    }
    // Null unless it is a command of that kind.
    template <typename Action>
    const Action* as() const {
        const auto* command = std::get_if<Command>(&action);
        return command != nullptr ? std::get_if<Action>(&command->action) : nullptr;
    }
    // Null unless it sets or waits for one.
    const Flag* flag() const {
        return as<Set>() != nullptr ? std::get_if<Flag>(as<Set>()) : std::get_if<Flag>(as<Wait>());
    }
    const isa::Site* site() const {
        return std::visit([](const auto& what) { return what.site; }, action);
    }
    // What is left once it is taken out: the scalar code before it.
    Step removed() const { return {scalar_cycles, isa::Pipe::S, Drain{nullptr}}; }
};

using Steps = std::vector<Step>;

// What one InitBuffer of the kernel's author made.
struct NamedBuffers {
    const isa::Site* site;
    isa::SizedNote sizes;
    bool on_cube;
    uint64_t allocations = 0;  // of the first buffer
};

struct Script {
    // A block's cube core, and then its vector cores.
    using Block = std::array<Steps, kCoresPerCluster>;

    static size_t role_of(CoreId core, bool mixed) { return core.is_cube ? 0 : 1 + (mixed ? core.sub_block : 0); }

    std::vector<Block> blocks;
    std::vector<NamedBuffers> buffers = {};  // of the first block's cube core and first vector core
};

}  // namespace davsim::model
