// Intrinsics that the chip has no instruction for, and that the vendor's compiler turns into sequences.
#pragma once

#include <optional>

#include "model/vector/compiler/listing.h"

namespace davsim::model {

// For vdiv and vmod of 32-bit integers. Nothing if the code has neither.
std::optional<Listing> with_divisions_expanded(VectorCode code);

}  // namespace davsim::model
