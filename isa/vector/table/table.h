// What each vector instruction is, apart from the values that it computes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "davsim/encoding.h"

namespace davsim::isa {

enum class VectorClass : uint8_t { Marker, Barrier, Load, Store, Compute };
enum class RegisterKind : uint8_t { None, Vector, Predicate, Align };

// Which file under isa/vector/semantics/ holds the semantics.
enum class VectorFamily : uint8_t {
    None,
    Predicates,
    Loads,
    Stores,
    Indexed,
    PredicateMoves,
    Streams,
    Arithmetic,
    Conversions,
    Comparisons,
    Reductions,
    Movement,
    Compound,
    Carries,
    Counting
};

// None marks a field that the instruction does not read. A vector in c is the destination's old value, which only
// the merging form reads, unless the instruction accumulates.
struct OperandKinds {
    RegisterKind a = RegisterKind::None;
    RegisterKind b = RegisterKind::None;
    RegisterKind c = RegisterKind::None;
    RegisterKind mask = RegisterKind::None;
};

struct VectorOpInfo {
    VectorOp op;
    std::string_view mnemonic;  // unique, such as "vadd"
    VectorClass op_class;
    RegisterKind first_result = RegisterKind::None;
    RegisterKind second_result = RegisterKind::None;
    OperandKinds operands = {};
    VectorFamily family = VectorFamily::None;
    bool accumulates = false;
};

// Every pass over a recording asks about every instruction, so the two functions below are inline.
namespace detail {
extern const std::span<const VectorOpInfo> kVectorTable;
[[noreturn]] void throw_unknown(VectorOp op);
}  // namespace detail

// One row for each VectorOp, in its order.
inline std::span<const VectorOpInfo> vector_table() { return detail::kVectorTable; }

// Throws Fault for a number that this version does not know.
inline const VectorOpInfo& info(VectorOp op) {
    const auto index = static_cast<size_t>(op);
    if (index >= vector_table().size()) detail::throw_unknown(op);
    return vector_table()[index];
}

// Such as "vadd.f32" or "vcvt.f32.e4m3", source first. A source of the same type as the result is left out.
std::string describe(const VectorInstruction& instruction);

// The UB bytes that a load or store may touch, whatever its mask: `count` runs of `bytes`, `stride` apart.
// It is empty for other instructions, and for those whose addresses depend on data.
struct VectorFootprint {
    uint64_t address = 0;
    uint32_t bytes = 0;
    uint32_t count = 0;
    uint64_t stride = 0;

    // From the first byte to the last, if it is not empty.
    uint64_t extent() const { return (count - 1) * stride + bytes; }
};
VectorFootprint footprint(const VectorInstruction& instruction);

}  // namespace davsim::isa
