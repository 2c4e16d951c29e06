// Predicates to and from UB, from a vector register, and from the vector mask.
#include "isa/vector/semantics/predicate_moves.h"

#include <algorithm>

#include "isa/vector/semantics/ub_access.h"

namespace davsim::isa {
namespace {

void unpack_predicate(const Call& call, const std::byte* from) {
    const PackedBits bits = packed_bits(*call.instruction);
    for (uint32_t i = 0, bit = 0; i < kRegisterBytes; i += bits.lane, bit += bits.step)
        std::fill_n(call.result->bytes + i, bits.lane, from[bit / 8] >> bit % 8 & std::byte{1});
}

std::byte* in_ub(const Call& call) {
    const PackedBits bits = packed_bits(*call.instruction);
    check_alignment(call, bits.alignment());
    return ub_at(call, call.instruction->address, bits.bytes());
}

void load(const Call& call) { unpack_predicate(call, in_ub(call)); }

void store(const Call& call) { pack_predicate(call, in_ub(call)); }

void from_vector(const Call& call) {
    unpack_predicate(call, call.a->bytes + call.instruction->variant * packed_bits(*call.instruction).bytes());
}

void from_vector_mask(const Call& call) {
    const uint64_t mask[] = {call.instruction->scalar, call.instruction->address};
    unpack_predicate(call, reinterpret_cast<const std::byte*>(mask));
}

}  // namespace

void pack_predicate(const Call& call, std::byte* to) {
    const PackedBits bits = packed_bits(*call.instruction);
    std::fill_n(to, bits.bytes(), std::byte{0});
    for (uint32_t i = 0, bit = 0; i < kRegisterBytes; i += bits.lane, ++bit) to[bit / 8] |= call.a->bytes[i] << bit % 8;
}

Semantics predicate_move_semantics(const VectorInstruction& instruction) {
    const uint32_t lane = bytes_of(instruction.type);
    const bool has_lanes = lane == 2 || lane == 4;
    switch (instruction.op) {
        case VectorOp::Plds: return PredicateLoad{instruction.variant} <= PredicateLoad::Downsample ? load : nullptr;
        case VectorOp::Psts: return PredicateStore{instruction.variant} <= PredicateStore::Pack ? store : nullptr;
        case VectorOp::Movvp: return has_lanes && instruction.variant < 8 * lane ? from_vector : nullptr;
        case VectorOp::Movp: return has_lanes ? from_vector_mask : nullptr;
        default: return nullptr;
    }
}

}  // namespace davsim::isa
