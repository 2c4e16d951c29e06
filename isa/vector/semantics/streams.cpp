// Unaligned stores of predicates and of squeezed elements, and the AR register that counts the latter.
#include "isa/vector/semantics/streams.h"

#include "isa/vector/semantics/ub_access.h"

namespace davsim::isa {
namespace {

void run_as(VectorOp op, Call call) {
    const VectorInstruction placed = with_place(*call.instruction, *call.squeeze);
    call.instruction = &placed;
    store_semantics({.op = op})(call);
}

void store_predicate(const Call& given) {
    check_alignment(given, packed_bits(*given.instruction).alignment());
    Register bits;
    pack_predicate(given, bits.bytes);
    Call call = given;
    call.a = &bits;
    run_as(VectorOp::Vstus, call);
}

void store_squeezed(const Call& call) {
    run_as(VectorOp::Vstus, call);
    if (advances_ar(*call.instruction)) call.squeeze->ar += call.squeeze->squeezed;
}

void finish_squeezed(const Call& call) { run_as(VectorOp::Vstas, call); }

void clear_ar(const Call& call) { call.squeeze->ar = 0; }

void store_ar(const Call& call) {
    check_alignment(call, sizeof(uint32_t));
    *ub_at<uint32_t>(call, call.instruction->address, sizeof(uint32_t)) = call.squeeze->ar;
}

}  // namespace

Semantics stream_semantics(const VectorInstruction& instruction) {
    const uint32_t lane = bytes_of(instruction.type);
    switch (instruction.op) {
        case VectorOp::Pstu: return lane == 2 || lane == 4 ? store_predicate : nullptr;
        case VectorOp::Vstur: return store_squeezed;
        case VectorOp::Vstar: return finish_squeezed;
        case VectorOp::Sprclr: return clear_ar;
        case VectorOp::Sprsts: return store_ar;
        default: return nullptr;
    }
}

}  // namespace davsim::isa
