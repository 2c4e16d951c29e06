// What the scalar unit puts into a pipe's queue. Registers have been read by then.
#pragma once

#include <memory>
#include <string_view>
#include <variant>

#include "isa/base/ctrl.h"
#include "isa/operation/operation.h"
#include "model/base/chip/synchronisation.h"
#include "model/base/events/vector_function.h"
#include "model/base/settings/settings.h"

namespace davsim::model {

struct PipeBarrier {};

struct OperationCall {
    std::shared_ptr<const isa::Operation> operation;
    const PathSettings* path;
};

struct VectorCall {
    std::shared_ptr<const VectorFunction> function;
    VectorShare share;
    isa::Ctrl ctrl;
    bool executed;  // already, for scalar code inside it; only its time is left
};

struct ThreadBlock;

// A block of SIMT threads.
struct ThreadsCall {
    std::shared_ptr<const ThreadBlock> block;
};

struct Command {
    const isa::Site* site;
    std::variant<Set, Wait, PipeBarrier, OperationCall, VectorCall, ThreadsCall> action;

    // Null for any other command.
    const isa::Operation* operation() const {
        const auto* call = std::get_if<OperationCall>(&action);
        return call != nullptr ? call->operation.get() : nullptr;
    }

    // As in the vendor's traces, which users' scripts read.
    std::string_view mnemonic() const;

    // Whether a scalar access to these bytes must keep its order with this command. It may err towards true.
    bool conflicts_with(isa::Space space, uint64_t address, uint64_t bytes, bool write) const;
};

}  // namespace davsim::model
