// Interleaves the iterations that `#pragma unroll N` joins.
#pragma once

#include <optional>

#include "model/vector/compiler/listing.h"

namespace davsim::model {

// Nothing if no loop is unrolled. Iterations that hold a loop or a barrier keep their order, as do those left over.
std::optional<Listing> interleave_unrolled(VectorCode code);

}  // namespace davsim::model
