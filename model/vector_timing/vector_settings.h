// The figures of the vector unit and of UB's banks.
#pragma once

#include <cstdint>

#include "model/config/config.h"

namespace davsim::model {

// Consecutive rows of `row_bytes` go round the groups, then round the banks of each group.
struct BankGeometry {
    uint32_t row_bytes;
    uint32_t groups;
    uint32_t banks_per_group;
};

struct VectorSettings {
    // Throws ConfigError for a figure that is absent or out of range.
    explicit VectorSettings(const Config& config);

    BankGeometry banks;
};

}  // namespace davsim::model
