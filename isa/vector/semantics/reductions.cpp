// Sums, maxima and minima over a register, its blocks or its pairs of lanes.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/semantics/reductions.cpp"
#include <hwy/foreach_target.h>

#include "isa/formats/convert-inl.h"
#include "isa/vector/semantics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

using enum Type;

constexpr size_t kBlocks = kRegisterBytes / kBlockBytes;

// Joins neighbours, level by level, until `results` values are left. Lanes past those end up meaningless.
template <class T, class Join>
HWY_INLINE void reduce_tree(T* values, size_t count, size_t results, Join join) {
    for (; count > results; count /= 2) {
        for (size_t i = 0; i < count / 2; i += stride<T>()) {
            VecOf<T> even, odd;
            LoadInterleaved2(Tag<T>(), values + 2 * i, even, odd);
            Store(join(even, odd), Tag<T>(), values + i);
        }
    }
}

// Every partial sum of floats is rounded to the element type. Sums of integers are 32 bits wide, and wrap.
template <Type kType>
struct Sum {
    Narrowing how;

    HWY_INLINE Words operator()(Words a, Words b) const {
        if constexpr (is_float(kType)) return narrow<kType>(Add(widen<kType>(a), widen<kType>(b)), how);
        return Add(a, b);
    }
};

template <Type kType, size_t kResults>
void sum(const Call& call) {
    using T = std::conditional_t<is_float(kType), Unsigned<bytes_of(kType)>, Lane<kType>>;
    using Result = std::conditional_t<is_float(kType), T, uint32_t>;
    Register terms;
    for (size_t i = 0; i < kLanes<T>; i += stride<T>()) {
        store<T>(IfThenElseZero(active<T>(call.mask, i), load<T>(call.a, i)), &terms, i);
    }
    alignas(Register) uint32_t sums[kLanes<T>];
    for (size_t i = 0; i < kLanes<T>; ++i) sums[i] = terms.as<T>()[i];
    reduce_tree(sums, kLanes<T>, kResults, Sum<kType>{{.saturate = call.ctrl.half_arithmetic_saturates()}});
    fill<uint32_t>(call.result, 0);
    for (size_t i = 0; i < kResults; ++i) call.result->as<Result>()[i] = sums[i];
}

// Works on keys: integers that order like the elements, with NaN beyond everything else on the winning side.
template <Type kType, bool kGreatest>
struct Extreme {
    using T = Lane<kType>;
    static constexpr T kBest = kGreatest ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();

    static HWY_INLINE VecOf<T> key_of(VecOf<T> bits, MaskOf<T> is_active) {
        if constexpr (is_float(kType)) {
            constexpr T kInfinity = kLayout<kType>.infinity;
            const VecOf<T> key = IfThenElse(holds_nan<kType>(bits), splat<T>(kBest), flip_negatives<T>(bits));
            return IfThenElse(is_active, key, splat<T>(kGreatest ? ~kInfinity : kInfinity));
        } else {
            return IfThenElse(is_active, bits, Not(splat<T>(kBest)));
        }
    }
    static T value_of(T key) {
        if (!is_float(kType)) return key;
        if (key == kBest) return static_cast<T>(kLayout<kType>.nan);
        return key < 0 ? key ^ std::numeric_limits<T>::max() : key;
    }
    HWY_INLINE VecOf<T> operator()(VecOf<T> a, VecOf<T> b) const { return kGreatest ? Max(a, b) : Min(a, b); }
};

template <class T>
HWY_INLINE size_t first_lane_with(const Register* lanes, T value) {
    for (size_t i = 0;; i += stride<T>()) {
        const intptr_t found = FindFirstTrue(Tag<T>(), Eq(load<T>(lanes, i), splat<T>(value)));
        if (found >= 0) return i + found;
    }
}

// Over the whole register, lane 1 gets the index of the first lane that holds the result.
template <Type kType, bool kGreatest, size_t kResults>
void extreme(const Call& call) {
    using T = Lane<kType>;
    using Op = Extreme<kType, kGreatest>;
    Register keys;
    for (size_t i = 0; i < kLanes<T>; i += stride<T>()) {
        store<T>(Op::key_of(load<T>(call.a, i), active<T>(call.mask, i)), &keys, i);
    }
    Register best = keys;
    reduce_tree(best.as<T>(), kLanes<T>, kResults, Op());
    fill<T>(call.result, 0);
    for (size_t i = 0; i < kResults; ++i) call.result->as<T>()[i] = Op::value_of(best.as<T>()[i]);
    if constexpr (kResults == 1) call.result->as<T>()[1] = first_lane_with(&keys, best.as<T>()[0]);
}

template <size_t kResults>
Semantics choose_sum(Type from, Type to) {
    if (to != (from == S16 ? S32 : from == U16 ? U32 : from)) return nullptr;
    return for_type(WideNumbers(), from, []<Type kType> { return &sum<kType, kResults>; });
}

template <bool kGreatest, size_t kResults>
Semantics choose_extreme(Type from, Type to) {
    if (to != from) return nullptr;
    return for_type(WideNumbers(), from, []<Type kType> { return &extreme<kType, kGreatest, kResults>; });
}

Semantics choose(const VectorInstruction& instruction) {
    const Type from = instruction.source_type, to = instruction.type;
    switch (instruction.op) {
        case VectorOp::Vcadd: return choose_sum<1>(from, to);
        case VectorOp::Vcgadd: return choose_sum<kBlocks>(from, to);
        case VectorOp::Vcpadd:
            if (from != to) return nullptr;
            return for_type(Types<F16, F32>(), from, []<Type kType> { return &sum<kType, kLanes<Lane<kType>> / 2>; });
        case VectorOp::Vcmax: return choose_extreme<true, 1>(from, to);
        case VectorOp::Vcmin: return choose_extreme<false, 1>(from, to);
        case VectorOp::Vcgmax: return choose_extreme<true, kBlocks>(from, to);
        case VectorOp::Vcgmin: return choose_extreme<false, kBlocks>(from, to);
        default: return nullptr;
    }
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {
HWY_EXPORT(choose);
Semantics reduction_semantics(const VectorInstruction& instruction) {
    return HWY_DYNAMIC_DISPATCH(choose)(instruction);
}
}  // namespace davsim::isa
#endif
