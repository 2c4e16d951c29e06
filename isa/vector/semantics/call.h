// The form that the semantics of one vector instruction take: a function from registers and UB to registers and UB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "davsim/encoding.h"
#include "isa/base/ctrl.h"

namespace davsim::isa {

// A register of any kind. A predicate has one byte, 0 or 1, for each bit, so that it lines up with the data it masks.
struct alignas(64) Register {
    std::byte bytes[kRegisterBytes];

    template <class T>
    T* as() {
        return reinterpret_cast<T*>(bytes);
    }
    template <class T>
    const T* as() const {
        return reinterpret_cast<const T*>(bytes);
    }
};

// A vector core's registers for packing selected elements into UB. They outlive a vector function.
struct SqueezeRegisters {
    uint32_t squeezed = 0;  // the bytes that the latest vsqz with MODE_STORED kept
    uint32_t ar = 0;        // the bytes that vstur has stored
};

// Results never overlap operands. An operand that the instruction does not read, such as c without merging, is zero.
struct Call {
    const VectorInstruction* instruction;
    Register* result;
    Register* second_result;
    const Register* a;
    const Register* b;
    const Register* c;
    const Register* mask;
    std::span<std::byte> ub;
    Ctrl ctrl;
    SqueezeRegisters* squeeze = nullptr;
};

using Semantics = void (*)(const Call&);

// One function for each VectorFamily. It picks the best code for this host, or null for a form that does not exist.
Semantics predicate_semantics(const VectorInstruction& instruction);
Semantics load_semantics(const VectorInstruction& instruction);
Semantics store_semantics(const VectorInstruction& instruction);
Semantics arithmetic_semantics(const VectorInstruction& instruction);
Semantics conversion_semantics(const VectorInstruction& instruction);
Semantics comparison_semantics(const VectorInstruction& instruction);
Semantics reduction_semantics(const VectorInstruction& instruction);
Semantics movement_semantics(const VectorInstruction& instruction);
Semantics compound_semantics(const VectorInstruction& instruction);
Semantics carry_semantics(const VectorInstruction& instruction);
Semantics counting_semantics(const VectorInstruction& instruction);
Semantics indexed_semantics(const VectorInstruction& instruction);
Semantics predicate_move_semantics(const VectorInstruction& instruction);
Semantics stream_semantics(const VectorInstruction& instruction);

}  // namespace davsim::isa
