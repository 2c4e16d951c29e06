// What the instructions that store a predicate share.
#pragma once

#include <cstddef>

#include "isa/vector/semantics/call.h"
#include "isa/vector/table/packed_bits.h"

namespace davsim::isa {

// The lowest bit of each lane of the predicate in `a`.
void pack_predicate(const Call& call, std::byte* to);

}  // namespace davsim::isa
