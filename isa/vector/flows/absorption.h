// Operands that decide a result by themselves, as an integer zero does in a product.
#pragma once

#include <optional>

#include "isa/vector/flows/flows.h"

namespace davsim::isa {

// Where an element of one operand holds the absorbing value, the same element of the other makes no difference.
struct Absorption {
    Port first, second;
    uint32_t bytes;  // of an element
    std::byte fill;  // each byte of the absorbing value

    // For the element that the byte at `offset` lies in.
    bool absorbs(const Register& operand, uint32_t offset) const;
};

// Floats have none, since zero times NaN is NaN.
std::optional<Absorption> absorption_of(const VectorInstruction& instruction);

// Whether its scalar is such a value, so that operand a makes no difference.
bool scalar_absorbs(const VectorInstruction& instruction);

}  // namespace davsim::isa
