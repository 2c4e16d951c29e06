// pstu, vstur and vstar are vstus and vstas with their data, count or address from elsewhere.
#pragma once

#include "isa/vector/semantics/call.h"
#include "isa/vector/semantics/predicate_moves.h"

namespace davsim::isa {

// The instruction with the `address` and `scalar` that a vstus or vstas would have, given the registers before it.
inline VectorInstruction with_place(VectorInstruction instruction, SqueezeRegisters squeeze) {
    if (instruction.op == VectorOp::Pstu) {
        instruction.scalar = packed_bits(instruction).bytes();
    } else {
        instruction.scalar = squeeze.squeezed;
        instruction.address += squeeze.ar;
    }
    return instruction;
}

inline bool advances_ar(const VectorInstruction& instruction) {
    return instruction.op == VectorOp::Vstur && instruction.variant != 0;
}

}  // namespace davsim::isa
