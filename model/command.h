// What the scalar unit puts into a pipe's queue. Registers have been read by then.
#pragma once

#include <memory>
#include <variant>

#include "isa/copy.h"
#include "isa/ctrl.h"
#include "model/signals.h"
#include "model/vector_functions.h"

namespace davsim::model {

struct SetFlag {
    Flag flag;
};
struct WaitFlag {
    Flag flag;
};
struct GetBuffer {
    BufferTicket ticket;
};
struct ReleaseBuffer {
    BufferTicket ticket;
};
struct Barrier {};

struct VectorCall {
    std::shared_ptr<const VectorFunction> function;
    isa::Ctrl ctrl;
    bool executed;  // already, for scalar code inside it; only its time is left
};

struct Command {
    const isa::Site* site;
    std::variant<SetFlag, WaitFlag, GetBuffer, ReleaseBuffer, Barrier, isa::Copy, VectorCall> action;
};

}  // namespace davsim::model
