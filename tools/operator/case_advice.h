// A case has no host code, so advice on its launch must point at its keys, or at its operator's tiling.
#pragma once

#include "tools/case/case.h"
#include "tools/operator/choice.h"

namespace davsim::operators {

// Rewrites the advice in one launch of report.json. `choice` is null unless the case calls an operator.
void point_advice_at_case(nlohmann::ordered_json& launch, const cases::Case& given, const Choice* choice);

}  // namespace davsim::operators
