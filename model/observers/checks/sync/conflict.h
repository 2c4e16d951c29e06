// Two accesses that meet in some bytes with nothing to order them, as the race check handles them.
#pragma once

#include "davsim/site.h"
#include "model/observers/checks/findings.h"
#include "model/observers/checks/memory_id.h"
#include "model/observers/checks/sync/vector_clock.h"

namespace davsim::model {

struct Conflict {
    struct Access {
        const isa::Site* site = nullptr;
        Epoch epoch = 0;  // 0 for none
        Agent agent;
        AccessKind kind = AccessKind::Write;

        bool operator==(const Access&) const = default;
    };

    bool on_one_core() const { return earlier.agent.shares_core_with(later.agent); }
    MemoryId memory_id() const { return {CoreId::at(later.agent.core_index()), memory}; }
    Findings::Occasions occasions() const {
        return {{{earlier.agent.pipe_id(), earlier.epoch}, {later.agent.pipe_id(), later.epoch}}};
    }
    // Whether they would make one finding.
    bool is_like(const Conflict& other) const {
        return earlier.site == other.earlier.site && later.site == other.later.site &&
               on_one_core() == other.on_one_core();
    }
    void grow_by(const Conflict& next) {
        if (address + bytes == next.address) bytes += next.bytes;
    }

    Access earlier;  // in the order of execution
    Access later;
    isa::Memory memory;  // as the later one's core sees it
    uint64_t address;
    uint64_t bytes;
};

}  // namespace davsim::model
