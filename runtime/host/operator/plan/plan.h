// The answer to "plan": a call's outputs, and the launch that its tiling asks for.
#pragma once

#include "runtime/host/operator/plan/definition.h"
#include "runtime/host/operator/plan/progress.h"

namespace davsim::op {

Json plan(const Definition& definition, const Json& request, const Progress& progress);

}  // namespace davsim::op
