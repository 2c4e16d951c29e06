// L0C's unit flags, by which Mmad and Fixpipe hand over each piece of a result without event flags.
#pragma once

#include <optional>
#include <vector>

#include "isa/operation/operation.h"
#include "model/base/chip/cycles.h"

namespace davsim::model {

// The two instructions work through a result side by side. So here a flag flips as its instruction starts, and
// remembers when that instruction ends; the other may start at once, but cannot end first.
class UnitFlags {
public:
    // The chip has a flag for each half of a fractal. Instructions that pair up cover both halves or neither.
    static constexpr uint64_t kBytes = 1024;

    explicit UnitFlags(uint64_t l0c_bytes = 0) : flags_((l0c_bytes + kBytes - 1) / kBytes) {}

    // The cycle in which the instructions that it follows will have ended, or nothing if one has yet to start.
    std::optional<Cycles> ready_at(const isa::Operation& operation) const;
    void flip(const isa::Operation& operation, Cycles done);
    void clear() { flags_.assign(flags_.size(), {}); }

private:
    struct State {
        bool full = false;
        Cycles since = 0;
    };

    std::vector<size_t> covered(const isa::Operation& operation) const;

    std::vector<State> flags_;
};

}  // namespace davsim::model
