// Two accesses that nothing orders.
#pragma once

#include "davsim/site.h"
#include "model/base/chip/core_id.h"
#include "model/base/chip/memories.h"

namespace davsim::model {

struct Race {
    struct Party {
        PipeId id;
        const isa::Site* site;
        AccessKind kind;
    };

    bool on_one_core() const { return earlier.id.core.index() == later.id.core.index(); }

    Party earlier, later;  // in program order, if they are on one core
    isa::Space space;
};

}  // namespace davsim::model
