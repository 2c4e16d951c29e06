// The form that the semantics of one vector instruction take: a function from registers and UB to registers and UB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "davsim/encoding.h"
#include "isa/ctrl.h"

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

using Kernel = void (*)(const Call&);

// One function for each VectorFamily. It picks the best code for this host, or null for a form that does not exist.
Kernel predicate_kernel(const VectorInstruction& instruction);
Kernel load_kernel(const VectorInstruction& instruction);
Kernel store_kernel(const VectorInstruction& instruction);
Kernel arithmetic_kernel(const VectorInstruction& instruction);
Kernel conversion_kernel(const VectorInstruction& instruction);
Kernel comparison_kernel(const VectorInstruction& instruction);
Kernel reduction_kernel(const VectorInstruction& instruction);
Kernel movement_kernel(const VectorInstruction& instruction);
Kernel compound_kernel(const VectorInstruction& instruction);
Kernel carry_kernel(const VectorInstruction& instruction);
Kernel counting_kernel(const VectorInstruction& instruction);
Kernel indexed_kernel(const VectorInstruction& instruction);
Kernel predicate_move_kernel(const VectorInstruction& instruction);
Kernel stream_kernel(const VectorInstruction& instruction);

}  // namespace davsim::isa
