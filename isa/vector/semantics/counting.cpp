// Instructions that count active lanes: squeezing, prefix counts and histograms.
#include <array>
#include <numeric>

#include "isa/formats/types.h"
#include "isa/vector/semantics/call.h"

namespace davsim::isa {
namespace {

template <class T>
constexpr size_t kLanes = kRegisterBytes / sizeof(T);

// 1 for an active lane, otherwise 0.
template <class T>
uint32_t activity(const Call& call, size_t lane) {
    return call.mask->as<uint8_t>()[lane * sizeof(T)] & 1;
}

template <class T>
void squeeze(const Call& call) {
    *call.result = {};
    uint32_t kept = 0;
    for (size_t i = 0; i < kLanes<T>; ++i) {
        if (activity<T>(call, i) != 0) call.result->as<T>()[kept++] = call.a->as<T>()[i];
    }
    if (call.instruction->variant != 0) call.squeeze->squeezed = kept * sizeof(T);
}

template <class T>
void count_before(const Call& call) {
    T count = 0;
    for (size_t i = 0; i < kLanes<T>; ++i) {
        call.result->as<T>()[i] = count;
        count += activity<T>(call, i);
    }
}

// A cumulative count includes the lower half's values. Counts wrap (inferred).
template <bool kCumulative>
void histogram(const Call& call) {
    std::array<uint16_t, 256> counts{};
    for (size_t i = 0; i < kLanes<uint8_t>; ++i) counts[call.a->as<uint8_t>()[i]] += activity<uint8_t>(call, i);
    if (kCumulative) std::partial_sum(counts.begin(), counts.end(), counts.begin());
    const size_t first = call.instruction->variant * kLanes<uint16_t>;
    for (size_t i = 0; i < kLanes<uint16_t>; ++i)
        call.result->as<uint16_t>()[i] = call.c->as<uint16_t>()[i] + counts[first + i];
}

template <class T>
Semantics on_lanes(const VectorInstruction& instruction) {
    if (instruction.op == VectorOp::Vsqz) return squeeze<T>;
    return is_integer(instruction.type) ? count_before<T> : nullptr;
}

}  // namespace

Semantics counting_semantics(const VectorInstruction& instruction) {
    if (instruction.variant > 1) return nullptr;
    if (instruction.op == VectorOp::Chistv2 || instruction.op == VectorOp::Dhistv2) {
        if (instruction.source_type != Type::U8 || instruction.type != Type::U16) return nullptr;
        return instruction.op == VectorOp::Chistv2 ? histogram<true> : histogram<false>;
    }
    switch (bits_of(instruction.type)) {
        case 8: return on_lanes<uint8_t>(instruction);
        case 16: return on_lanes<uint16_t>(instruction);
        case 32: return on_lanes<uint32_t>(instruction);
        default: return nullptr;
    }
}

}  // namespace davsim::isa
