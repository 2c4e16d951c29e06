// What a source's tiling key decides: the tiling struct, the kernel's type and an operator's template arguments.
#pragma once

#include "tools/cc/operator/scan.h"
#include "tools/cc/source/kernel_type.h"

namespace davsim::cc {

struct KeyChoice {
    std::vector<std::string> flags;  // for each parse. ascendc/tiling_data.h and davsim/operator/ read their macros.
    std::optional<KernelType> type;
};

// The key is the macro TILING_KEY_VAR, or 0.
KeyChoice choose_by_key(const Scan& scan, bool is_operator);

}  // namespace davsim::cc
