#include "isa/vector/flows/absorption.h"

#include "isa/formats/types.h"

namespace davsim::isa {

std::optional<Absorption> absorption_of(const VectorInstruction& instruction) {
    const auto of_lanes = [&](bool applies, Port second, std::byte fill) {
        return applies ? std::optional(Absorption{Port::A, second, bytes_of(instruction.type), fill}) : std::nullopt;
    };
    const bool integer = is_integer(instruction.type), is_unsigned = integer && !is_signed_integer(instruction.type);
    switch (instruction.op) {
        case VectorOp::Vand:
        case VectorOp::Pand: return Absorption{Port::A, Port::B, 1, std::byte{0}};
        case VectorOp::Vor: return Absorption{Port::A, Port::B, 1, std::byte{0xFF}};
        case VectorOp::Por: return Absorption{Port::A, Port::B, 1, std::byte{1}};
        case VectorOp::Vmul:
        case VectorOp::Vmull:
        case VectorOp::Vmula: return of_lanes(integer, Port::B, std::byte{0});
        case VectorOp::Vmadd: return of_lanes(integer, Port::C, std::byte{0});
        case VectorOp::Vmin: return of_lanes(is_unsigned, Port::B, std::byte{0});
        case VectorOp::Vmax: return of_lanes(is_unsigned, Port::B, std::byte{0xFF});
        default: return std::nullopt;
    }
}

bool scalar_absorbs(const VectorInstruction& instruction) {
    const uint64_t ones = UINT64_MAX >> (64 - 8 * bytes_of(instruction.type)), scalar = instruction.scalar & ones;
    if (instruction.op == VectorOp::Vmuls || instruction.op == VectorOp::Vaxpy) return scalar == 0;
    return !is_signed_integer(instruction.type) && scalar == (instruction.op == VectorOp::Vmins ? 0 : ones);
}

}  // namespace davsim::isa
