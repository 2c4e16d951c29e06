// exp and ln from plain f32 operations, within 1 ulp and the same on every host. Neither takes nor gives subnormals.
#if defined(DAVSIM_ISA_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DAVSIM_ISA_MATH_INL_H
#undef DAVSIM_ISA_MATH_INL_H
#else
#define DAVSIM_ISA_MATH_INL_H
#endif

#include "isa/formats/convert-inl.h"
#include "isa/vector/semantics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {

// ln 2 in two parts. The first is short enough for its product with an exponent to be exact.
constexpr float kLn2High = 0x1.62e4p-1F, kLn2Low = 0x1.7f7d1cp-20F;

// Coefficients start with the highest power.
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float highest, Rest... rest) {
    Floats sum = real(highest);
    ((sum = Add(Mul(sum, x), real(rest))), ...);
    return sum;
}

// x = n ln 2 + r, so that e^x = 2^n e^r with r small enough for a Taylor series.
HWY_INLINE Floats exponential(Floats x) {
    constexpr float kRounder = 0x1.8p23F;  // adding it leaves the nearest integer in the low bits
    const auto nan = mask_as<float>(is_nan(magnitude_of(x)));
    const Floats clamped = Min(Max(IfThenZeroElse(nan, x), real(-88)), real(89));
    const Floats shifted = Add(Mul(clamped, real(0x1.715476p0F)), real(kRounder));
    const Floats n = Sub(shifted, real(kRounder));
    const Floats high = Sub(clamped, Mul(n, real(kLn2High))), low = Mul(n, real(kLn2Low)), r = Sub(high, low);
    const Floats tail = polynomial(r, 1.0F / 5040, 1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F);
    const Floats power = Add(real(1), Add(high, Sub(Mul(Mul(r, r), tail), low)));

    const Ints bits = Add(as<int32_t>(power), ShiftLeft<23>(as<int32_t>(shifted)));
    const Ints limited = IfThenZeroElse(Lt(bits, splat<int32_t>(1 << 23)), Min(bits, splat<int32_t>(kF32.infinity)));
    return IfThenElse(nan, x, as<float>(limited));
}

// x = 2^n (1 + f) with 1 + f between sqrt(1/2) and sqrt(2), and ln(1 + f) = 2 atanh(s) for s = f / (2 + f).
HWY_INLINE Floats logarithm(Floats x) {
    constexpr uint32_t kSqrtHalf = 0x3F3504F3;
    const Words magnitude = magnitude_of(x), offset = Sub(magnitude, word(kSqrtHalf));
    const Floats n = ConvertTo(Tag<float>(), ShiftRight<23>(as<int32_t>(offset)));
    const Floats f = Sub(as<float>(Add(And(offset, word(0x7FFFFF)), word(kSqrtHalf))), real(1));
    const Floats s = Div(f, Add(f, real(2))), s2 = Mul(s, s), half_f2 = Mul(real(0.5F), Mul(f, f));
    const Floats series = Mul(s2, polynomial(s2, 2.0F / 11, 2.0F / 9, 2.0F / 7, 2.0F / 5, 2.0F / 3));
    // Small terms are summed first, and the exact ones last.
    const Floats small = Sub(Add(Mul(s, Add(half_f2, series)), Mul(n, real(kLn2Low))), half_f2);
    Words bits = as<uint32_t>(Add(Add(small, f), Mul(n, real(kLn2High))));

    bits = IfThenElse(below(magnitude, word(kF32.infinity)), bits, magnitude);
    bits = IfThenElse(sign_of(x), word(kF32.nan), bits);
    return as<float>(IfThenElse(Eq(magnitude, word(0)), word(kF32.sign | kF32.infinity), bits));
}

}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
