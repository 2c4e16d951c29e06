// All that a launch's scalar units did that takes time or orders anything, so that it can be changed and timed again.
#pragma once

#include <array>
#include <variant>
#include <vector>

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
    const isa::Site* site() const {
        return std::visit([](const auto& what) { return what.site; }, action);
    }
};

using Steps = std::vector<Step>;

struct Script {
    // A block's cube core, and then its vector cores.
    using Block = std::array<Steps, kCoresPerCluster>;

    static size_t role_of(CoreId core, bool mixed) { return core.is_cube ? 0 : 1 + (mixed ? core.sub_block : 0); }

    std::vector<Block> blocks;
};

}  // namespace davsim::model
