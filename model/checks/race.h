// Two accesses that nothing orders.
#pragma once

#include "davsim/site.h"
#include "model/checks/access_kind.h"
#include "model/core_id.h"

namespace davsim::model {

struct Race {
    struct Party {
        Lane lane;
        const isa::Site* site;
        AccessKind kind;
    };

    bool on_one_core() const { return earlier.lane.core.index() == later.lane.core.index(); }

    Party earlier, later;  // in program order, if they are on one core
    isa::Space space;
};

}  // namespace davsim::model
