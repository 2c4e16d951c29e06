// The flows of the families Indexed, PredicateMoves and Streams.
#pragma once

#include "isa/vector/flows/flows.h"

namespace davsim::isa {

// `flows` is empty, and has its base.
void find_memory_flows(const Call& call, Flows& flows);

}  // namespace davsim::isa
