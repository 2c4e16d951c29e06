// The work that the vendor's compiler takes out of a vector function. Each gives nothing if there is none.
#pragma once

#include <optional>

#include "model/vector/compiler/listing.h"

namespace davsim::model {

// Drops the instructions whose results reach no store.
std::optional<Listing> without_dead_values(VectorCode code);

// Computes once, before its loop, what every iteration computes alike. Loads stay, since a store may change UB.
std::optional<Listing> with_invariants_hoisted(VectorCode code);

}  // namespace davsim::model
