// The flows of the instructions in isa/vector/semantics/counting.cpp.
#pragma once

#include "isa/vector/flows/flows.h"

namespace davsim::isa {

// Appends to `flows`.
void add_counting_flows(const Call& call, bool any_mask, Flows& flows);

}  // namespace davsim::isa
