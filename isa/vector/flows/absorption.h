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
};

// Floats have none, since zero times NaN is NaN.
std::optional<Absorption> absorption_of(const VectorInstruction& instruction);

// Whether operands a and b make no difference, as in x ^ x, and in an integer x - x or x * 0. A float may be NaN.
bool cancels(const Call& call);

}  // namespace davsim::isa
