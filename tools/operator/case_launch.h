// Lowers the case of an operator to the plan of an ordinary launch.
#pragma once

#include "tools/case/plan.h"
#include "tools/operator/launch.h"

namespace davsim::operators {

struct CaseLaunch {
    cache::File binary;
    cases::Plan plan;
    Choice choice;
};

// Reads every file that the arguments name. Throws BadInput.
CaseLaunch plan_case(const std::filesystem::path& installation, const cases::Case& launch, const Chip& chip,
                     uint64_t gm_bytes);

}  // namespace davsim::operators
