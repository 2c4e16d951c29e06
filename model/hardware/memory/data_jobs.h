// The effects of finished commands, and which of them may happen side by side.
#pragma once

#include <span>
#include <vector>

#include "model/base/events/command.h"
#include "model/hardware/memory/on_chip_memory.h"

namespace davsim::model {

// All that a vector function works on.
struct VectorState {
    uint32_t cluster;
    Ram* ub;
    isa::SqueezeRegisters* squeeze;
};

struct OperationJob {
    uint32_t cluster;
    const isa::Memories* memories;
    std::shared_ptr<const isa::Operation> operation;
};

struct VectorJob {
    VectorState state;
    VectorCall call;
    std::shared_ptr<isa::VectorWatcher> watcher;
};

using DataJob = std::variant<OperationJob, VectorJob>;

// Jobs that must keep their order.
using Strand = std::vector<const DataJob*>;

// Clusters have only GM in common. So each is a strand of its own, unless one may write bytes there that another
// touches, and then the two are one. The longest comes first.
std::vector<Strand> strands_of(std::span<const DataJob> jobs);

}  // namespace davsim::model
