// Comparisons, which give predicates.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/semantics/comparisons.cpp"
#include <hwy/foreach_target.h>

#include "isa/formats/convert-inl.h"
#include "isa/vector/semantics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

// Integers that order like the elements, with both zeros of a float equal.
template <Type kType, class T = Lane<kType>>
HWY_INLINE VecOf<T> rank_of(VecOf<T> bits) {
    if constexpr (is_float(kType)) return Sub(flip_negatives<T>(bits), BroadcastSignBit(bits));
    return bits;
}

template <Type kType>
void compare(const Call& given) {
    using T = Lane<kType>;
    using enum Comparison;
    const Call call = given;
    const Comparison test{call.instruction->variant};
    const VecOf<T> if_less = splat<T>(test == Less || test == LessEqual || test == NotEqual);
    const VecOf<T> if_equal = splat<T>(test == Equal || test == LessEqual || test == GreaterEqual);
    const VecOf<T> if_greater = splat<T>(test == Greater || test == GreaterEqual || test == NotEqual);
    for (size_t i = 0; i < kLanes<T>; i += stride<T>()) {
        const VecOf<T> a = load<T>(call.a, i), b = load<T>(call.b, i);
        const VecOf<T> x = rank_of<kType>(a), y = rank_of<kType>(b);
        VecOf<T> holds = IfThenElse(Eq(x, y), if_equal, IfThenElse(Lt(x, y), if_less, if_greater));
        if constexpr (is_float(kType)) {
            holds = IfThenElse(Or(holds_nan<kType>(a), holds_nan<kType>(b)), splat<T>(test == NotEqual), holds);
        }
        store<T>(And(holds, load<T>(call.mask, i)), call.result, i);
    }
}

Semantics choose(const VectorInstruction& instruction) {
    if (Comparison{instruction.variant} > Comparison::GreaterEqual) return nullptr;
    const bool scalar = instruction.op == VectorOp::Vcmps;
    return for_type(Numbers(), instruction.type, [scalar]<Type kType> {
        return scalar ? &with_scalar<Lane<kType>, compare<kType>> : &compare<kType>;
    });
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {
HWY_EXPORT(choose);
Semantics comparison_semantics(const VectorInstruction& instruction) {
    return HWY_DYNAMIC_DISPATCH(choose)(instruction);
}
}  // namespace davsim::isa
#endif
