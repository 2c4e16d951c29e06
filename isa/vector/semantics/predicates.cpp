// Instructions that make predicates or combine them.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/semantics/predicates.cpp"
#include <hwy/foreach_target.h>

#include <array>

#include "isa/vector/semantics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

// Only the bit of each lane's lowest byte is set.
template <class T>
HWY_INLINE void set_first(Register* predicate, uint64_t count) {
    static constexpr auto kOnesThenZeros = [] {
        std::array<T, 2 * kLanes<T>> lanes{};
        for (size_t i = 0; i < kLanes<T>; ++i) lanes[i] = 1;
        return lanes;
    }();
    std::memcpy(predicate, kOnesThenZeros.data() + kLanes<T> - HWY_MIN(count, kLanes<T>), kRegisterBytes);
}

template <class T>
void set_below_count(const Call& call) {
    set_first<T>(call.result, call.instruction->scalar);
}

template <class T>
void set_pattern(const Call& call) {
    constexpr uint32_t kAll = kLanes<T>;
    static constexpr uint32_t kCounts[] = {kAll, 1, 2, 3, 4, 8, 16, 32, 64, 128, 0, 0, kAll / 2, kAll / 4, 0, 0};
    set_first<T>(call.result, kCounts[call.instruction->variant]);
    const Pattern pattern{call.instruction->variant};
    if (pattern == Pattern::M3 || pattern == Pattern::M4) {
        for (size_t i = 0; i < kAll; i += pattern == Pattern::M3 ? 3 : 4) call.result->as<T>()[i] = 1;
    }
}

template <VectorOp kOp>
void combine(const Call& given) {
    const Call call = given;
    for (size_t i = 0; i < kLanes<uint32_t>; i += stride<uint32_t>()) {
        const Words a = load<uint32_t>(call.a, i), b = load<uint32_t>(call.b, i), mask = load<uint32_t>(call.mask, i);
        Words bits = AndNot(a, mask);
        if constexpr (kOp == VectorOp::Pand) bits = And(And(a, b), mask);
        if constexpr (kOp == VectorOp::Por) bits = And(Or(a, b), mask);
        if constexpr (kOp == VectorOp::Pxor) bits = And(Xor(a, b), mask);
        if constexpr (kOp == VectorOp::Psel) bits = Or(And(mask, a), AndNot(mask, b));
        store<uint32_t>(bits, call.result, i);
    }
}

Semantics choose(const VectorInstruction& instruction) {
    using enum VectorOp;
    switch (instruction.op) {
        case Pset:
            if (const Pattern pattern{instruction.variant}; pattern > Pattern::Quarter && pattern != Pattern::None) {
                return nullptr;
            }
            return for_width(instruction.type, []<class T> { return &set_pattern<T>; });
        case Plt: return for_width(instruction.type, []<class T> { return &set_below_count<T>; });
        case Pand: return combine<Pand>;
        case Por: return combine<Por>;
        case Pxor: return combine<Pxor>;
        case Psel: return combine<Psel>;
        case Pnot: return combine<Pnot>;
        default: return nullptr;
    }
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {
HWY_EXPORT(choose);
Semantics predicate_semantics(const VectorInstruction& instruction) {
    return HWY_DYNAMIC_DISPATCH(choose)(instruction);
}
}  // namespace davsim::isa
#endif
