// Operands that decide a result by themselves, as an integer zero does in a product.
#pragma once

#include <optional>

#include "isa/formats/types.h"
#include "isa/vector/flows/flows.h"
#include "isa/vector/table/table.h"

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

// Whether cancels() can hold for some call of this form.
inline bool may_cancel(const VectorInstruction& form) {
    using enum VectorOp;
    const VectorOp op = form.op;
    if (op == Vxor || op == Pxor) return true;
    return is_integer(form.type) && (op == Vsub || op == Vmuls || op == Vaxpy || op == Vmins || op == Vmaxs);
}

// Whether operands a and b make no difference, as in x ^ x, and in an integer x - x or x * 0. A float may be NaN.
inline bool cancels(const Call& call) {
    const VectorInstruction& instruction = *call.instruction;
    if (!may_cancel(instruction)) return false;
    return info(instruction.op).operands.b == RegisterKind::None ? scalar_absorbs(instruction) : call.a == call.b;
}

}  // namespace davsim::isa
