// Warns of accesses that a card allows, to bytes that are not the kernel's.
#pragma once

#include "isa/operation/operation.h"
#include "model/findings.h"
#include "model/memory/global_memory.h"
#include "model/settings.h"

namespace davsim::model {

class Margins {
public:
    Margins(const Settings& settings, const GlobalMemory& gm, Findings& findings);

    // The region lies inside its memory or allocation.
    void check(Lane lane, const isa::Site* site, const isa::Region& region, const char* verb);

private:
    uint64_t ub_bytes_;
    uint64_t reserved_bytes_;
    const GlobalMemory& gm_;
    Findings& findings_;
};

}  // namespace davsim::model
