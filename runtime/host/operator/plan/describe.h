// The answer to "describe".
#pragma once

#include <vector>

#include "runtime/host/operator/plan/definition.h"
#include "runtime/host/operator/plan/progress.h"

namespace davsim::op {

// These operators, and all tiling classes that are registered.
Json describe(const std::vector<OperatorSpec>& operators);

}  // namespace davsim::op
