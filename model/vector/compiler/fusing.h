// The two ways in which the vendor's compiler joins adjacent vector functions into one.
#pragma once

#include <optional>
#include <vector>

#include "isa/operation/operation.h"
#include "model/vector/compiler/listing.h"

namespace davsim::model {

// Not with a software loop, nor with the strided accesses of a call that has repeats.
bool may_fuse(VectorCode code);

// One loop does the work of both. A value that the first stores reaches the second in its register, and a store that
// the second overwrites goes. Nothing if their loops differ, or if an iteration touches what another one stores.
std::optional<std::vector<isa::VectorInstruction>> with_loops_fused(VectorCode first, VectorCode second);

// The barrier that must stand between two functions that reach these bytes, if any.
std::optional<isa::Barrier> barrier_between(const isa::Footprint& first, const isa::Footprint& second);

std::vector<isa::VectorInstruction> in_sequence(VectorCode first, std::optional<isa::Barrier> barrier,
                                                VectorCode second);

}  // namespace davsim::model
