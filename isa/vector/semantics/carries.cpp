// 32-bit sums with carries and full products, from which the libraries build 64-bit arithmetic.
#include "isa/vector/semantics/call.h"

namespace davsim::isa {
namespace {

constexpr size_t kLanes = kRegisterBytes / sizeof(uint32_t);

// The predicate's bit for a 32-bit lane.
uint32_t bit_in(const Register* predicate, size_t lane) { return predicate->as<uint32_t>()[lane] & 1; }

// The high half of a sum is 0 or 1, which is also how a predicate holds a lane's bit.
void write_halves(const Call& call, size_t lane, uint64_t value) {
    if (bit_in(call.mask, lane) == 0) value = 0;
    call.result->as<uint32_t>()[lane] = static_cast<uint32_t>(value);
    call.second_result->as<uint32_t>()[lane] = value >> 32;
}

// A difference is a + ~b + 1, so its carry means that nothing was borrowed.
template <bool kSubtracts, bool kTakesCarry>
void sum(const Call& call) {
    for (size_t i = 0; i < kLanes; ++i) {
        const uint32_t b = call.b->as<uint32_t>()[i], carry = kTakesCarry ? bit_in(call.c, i) : uint32_t{kSubtracts};
        write_halves(call, i, uint64_t{call.a->as<uint32_t>()[i]} + (kSubtracts ? ~b : b) + carry);
    }
}

template <class T>
void product(const Call& call) {
    for (size_t i = 0; i < kLanes; ++i)
        write_halves(call, i, static_cast<uint64_t>(call.a->as<T>()[i]) * static_cast<uint64_t>(call.b->as<T>()[i]));
}

}  // namespace

Semantics carry_semantics(const VectorInstruction& instruction) {
    if (instruction.type != Type::U32 && instruction.type != Type::S32) return nullptr;
    switch (instruction.op) {
        case VectorOp::Vaddc: return sum<false, false>;
        case VectorOp::Vsubc: return sum<true, false>;
        case VectorOp::Vaddcs: return sum<false, true>;
        case VectorOp::Vsubcs: return sum<true, true>;
        case VectorOp::Vmull: return instruction.type == Type::S32 ? product<int32_t> : product<uint32_t>;
        default: return nullptr;
    }
}

}  // namespace davsim::isa
