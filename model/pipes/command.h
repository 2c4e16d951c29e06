// What the scalar unit puts into a pipe's queue. Registers have been read by then.
#pragma once

#include <memory>
#include <variant>

#include "isa/base/ctrl.h"
#include "isa/operation/operation.h"
#include "model/sync/signals.h"
#include "model/vector_functions.h"

namespace davsim::model {

struct Barrier {};

using OperationCall = std::shared_ptr<const isa::Operation>;

struct VectorCall {
    std::shared_ptr<const VectorFunction> function;
    Cycles cycles;
    isa::Ctrl ctrl;
    bool executed;  // already, for scalar code inside it; only its time is left
};

struct Command {
    const isa::Site* site;
    std::variant<Post, Wait, Barrier, OperationCall, VectorCall> action;
    bool polls = false;
    bool bypasses_l2 = false;
    Cycles issued = 0;
    bool ideal = false;    // for advice: a copy that is timed by its bytes alone
    uint16_t gm_copy = 0;  // for advice: its addresses stand for other bytes than those of another number

    // Whether a scalar access to these bytes must keep its order with this command. It may err towards true.
    bool conflicts_with(isa::Space space, uint64_t address, uint64_t bytes, bool write) const;
};

}  // namespace davsim::model
