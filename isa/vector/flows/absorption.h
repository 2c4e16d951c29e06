// Operands that decide a result by themselves, as an integer zero does in a product.
#pragma once

#include <optional>

#include "isa/formats/types.h"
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

// For an integer product, minimum or maximum: whether its scalar is such a value.
bool scalar_absorbs(const VectorInstruction& instruction);

// Whether operands a and b make no difference, as in x ^ x, and in an integer x - x or x * 0. A float may be NaN.
inline bool cancels(const Call& call) {
    using enum VectorOp;
    const VectorInstruction& instruction = *call.instruction;
    switch (instruction.op) {
        case Vxor:
        case Pxor: return call.a == call.b;
        case Vsub: return call.a == call.b && is_integer(instruction.type);
        case Vmuls:
        case Vaxpy:
        case Vmins:
        case Vmaxs: return is_integer(instruction.type) && scalar_absorbs(instruction);
        default: return false;
    }
}

}  // namespace davsim::isa
