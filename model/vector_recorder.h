// Records a vector function as the scalar program runs through it, and hands out the handles that registers hold.
#pragma once

#include <optional>
#include <span>

#include "isa/ctrl.h"
#include "model/vector_functions.h"

namespace davsim::model {

class VectorRecorder {
public:
    explicit VectorRecorder(uint32_t most_instructions) : most_instructions_(most_instructions) {}

    bool recording() const { return depth_ > 0; }

    // A function inside another is part of it, so end() is true only for the outermost.
    void begin(const isa::Site* site);
    bool end();

    // Gives the handle of the first result. Throws isa::Fault.
    isa::Value add(const isa::Site* site, const isa::VectorInstruction& instruction);

    const Recording& result() const { return recording_; }

    // Executes what has been recorded since the last call, for scalar code that needs the outcome to go on.
    void execute_so_far(std::span<std::byte> ub, isa::Ctrl ctrl, isa::SqueezeRegisters& squeeze,
                        isa::VectorWatcher* watcher);
    bool partly_executed() const { return interpreter_.has_value(); }

private:
    isa::Value value_of(isa::Value handle) const;

    uint32_t most_instructions_;
    uint32_t depth_ = 0;
    uint32_t generation_ = 0;
    Recording recording_;
    std::optional<isa::VectorInterpreter> interpreter_;
    size_t executed_ = 0;
};

}  // namespace davsim::model
