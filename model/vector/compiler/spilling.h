// Counts live registers, and keeps in UB the values for which there is no register name.
#pragma once

#include "model/vector/compiler/listing.h"

namespace davsim::model {

struct RegisterCounts {
    uint32_t vectors = 0;
    uint32_t predicates = 0;
};

// What the vendor's compiler hands out: V0 to V31, and P1 to P7.
inline constexpr RegisterCounts kRegisterNames{32, 7};

struct Pressure {
    RegisterCounts live;  // at most, at one time
    // Instructions after which that many are live.
    uint32_t vectors_at = 0;
    uint32_t predicates_at = 0;

    bool spills() const { return live.vectors > kRegisterNames.vectors || live.predicates > kRegisterNames.predicates; }
};

Pressure pressure_of(VectorCode code);

// The value that is needed last is the one to go. It is stored as soon as it is computed, and loaded for every use.
// A pset is only run again.
Listing with_spills(VectorCode code);

}  // namespace davsim::model
