// What the parts of a core reach outside themselves.
#pragma once

#include "model/checks/checkers.h"
#include "model/core_id.h"
#include "model/findings.h"
#include "model/memory/cluster_memories.h"
#include "model/memory/gm_port.h"
#include "model/settings.h"
#include "model/sync/cross_core.h"
#include "model/sync/signals.h"
#include "model/sync/unit_flags.h"
#include "model/vector_functions.h"

namespace davsim::model {

struct ChipContext {
    const Settings& settings;
    GmPort& gm;
    CrossCore& cross_core;
    VectorFunctions& vector_functions;
    Findings& findings;
    Checkers& checkers;
};

struct CoreContext {
    const ChipContext& chip;
    CoreId id;
    const CoreMemories& memories;
    Signals& signals;
    UnitFlags& unit_flags;

    std::shared_ptr<const Posting> posting(isa::Pipe pipe, const isa::Site* site) const {
        return std::make_shared<const Posting>(Posting{{id, pipe}, site, chip.checkers.posted({id, pipe})});
    }

    // Takes what is waited for, if it has come.
    bool try_wait(isa::Pipe pipe, const Wait& wait) const {
        const std::optional<Postings> postings = signals.try_wait(wait);
        if (postings) chip.checkers.waited({id, pipe}, wait, *postings);
        return postings.has_value();
    }

    void stop(const isa::Fault& fault, isa::Pipe pipe, const isa::Site* site) const {
        chip.findings.stop(fault, finding_site({id, pipe}, site));
    }
};

}  // namespace davsim::model
