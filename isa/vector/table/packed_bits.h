// How the bits of a predicate lie in UB or in another register, for the instructions that move them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "davsim/encoding.h"
#include "isa/formats/types.h"

namespace davsim::isa {

// Bit i * step of the packed bytes belongs to lane i. A load sets all `lane` bits of it, and a store takes the lowest.
struct PackedBits {
    uint32_t lane;
    uint32_t step = 1;

    constexpr uint32_t bytes() const { return kRegisterBytes / lane * step / 8; }
    constexpr uint32_t alignment() const { return std::min(bytes(), kBlockBytes); }
};

inline PackedBits packed_bits(const VectorInstruction& instruction) {
    switch (instruction.op) {
        case VectorOp::Plds: {
            const PredicateLoad how{instruction.variant};
            return {how == PredicateLoad::Upsample ? 2U : 1U, how == PredicateLoad::Downsample ? 2U : 1U};
        }
        case VectorOp::Psts: return {PredicateStore{instruction.variant} == PredicateStore::Pack ? 2U : 1U};
        default: return {std::max(bytes_of(instruction.type), 1U)};
    }
}

}  // namespace davsim::isa
