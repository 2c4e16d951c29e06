// Settles what a call leaves open. The operator's own inference runs only if something is left for it.
#pragma once

#include "runtime/host/operator/plan/call.h"
#include "runtime/host/operator/plan/progress.h"

namespace davsim::op {

// Gives every tensor a type and a format, and returns the definition's combination that has them.
size_t settle_types(Call& call, const Progress& progress);

// Gives every output a shape. One that only the kernel will know gets the largest that it may be.
void settle_shapes(Call& call, const Progress& progress);

}  // namespace davsim::op
