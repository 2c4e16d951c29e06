// What the parts of a core reach outside themselves.
#pragma once

#include <optional>
#include <string>

#include "model/findings.h"
#include "model/gm_port.h"
#include "model/settings.h"
#include "model/signals.h"
#include "model/unified_buffer.h"
#include "model/vector_functions.h"

namespace davsim::model {

struct ChipContext {
    const Settings& settings;
    GmPort& gm;
    VectorFunctions& vector_functions;
    std::optional<Finding> fault;
};

struct CoreContext {
    ChipContext& chip;
    uint32_t index;
    std::string name;
    UnifiedBuffer& ub;
    Signals& signals;

    // As on a card, the first fault ends the launch.
    void stop(const isa::Fault& fault, isa::Pipe pipe, const isa::Site* site) const {
        if (!chip.fault) chip.fault = finding_of(fault, {finding_site(name, pipe, site)});
        sc_core::sc_pause();
    }
};

}  // namespace davsim::model
