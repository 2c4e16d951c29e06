// Converts between f32 and the other number formats in 32-bit lanes, with integer operations that every host shares.
#if defined(DAVSIM_ISA_CONVERT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DAVSIM_ISA_CONVERT_INL_H
#undef DAVSIM_ISA_CONVERT_INL_H
#else
#define DAVSIM_ISA_CONVERT_INL_H
#endif

#include <limits>

#include "isa/formats/float_layout.h"
#include "isa/formats/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {

// Both sides must be below 2^31, where a signed comparison serves and is cheaper.
HWY_INLINE MaskOf<uint32_t> below(Words a, Words b) { return mask_as<uint32_t>(Lt(as<int32_t>(a), as<int32_t>(b))); }

HWY_INLINE Words magnitude_of(Floats value) { return And(as<uint32_t>(value), word(~kF32.sign)); }
HWY_INLINE MaskOf<uint32_t> sign_of(Floats value) { return TestBit(as<uint32_t>(value), word(kF32.sign)); }
HWY_INLINE MaskOf<uint32_t> is_nan(Words magnitude) { return below(word(kF32.infinity), magnitude); }

// magnitude / 2^shift, rounded. The magnitude is at most 2^31 and the shift at most 31.
HWY_INLINE Words shift_rounding(Words magnitude, Words shift, MaskOf<uint32_t> negative, Rounding rounding) {
    const Words unit = Shl(word(1), shift), dropped = Sub(unit, word(1));
    const Words odd = And(Shr(magnitude, shift), word(1));
    Words bias = word(0);
    switch (rounding) {
        case Rounding::NearestEven: bias = And(Add(ShiftRight<1>(dropped), odd), dropped); break;
        case Rounding::NearestAway: bias = ShiftRight<1>(unit); break;
        case Rounding::Floor: bias = IfThenElseZero(negative, dropped); break;
        case Rounding::Ceil: bias = IfThenZeroElse(negative, dropped); break;
        case Rounding::Odd: bias = And(Sub(odd, word(1)), dropped); break;
        default: break;
    }
    return Shr(Add(magnitude, bias), shift);
}

// Codes must have no bits above their format's.
template <Type kFrom>
HWY_INLINE Floats widen(Words code) {
    if constexpr (kFrom == Type::F32) {
        return as<float>(code);
    } else if constexpr (kFrom == Type::BF16) {
        return as<float>(ShiftLeft<16>(code));
    } else if constexpr (kFrom == Type::HiF8) {
        return as<float>(GatherIndex(Tag<uint32_t>(), kHiF8Bits.data(), as<int32_t>(code)));
    } else if constexpr (kFrom == Type::E8M0) {
        const Words power = Max(ShiftLeft<23>(code), word(0x00400000));  // 2^-127 is subnormal
        return as<float>(IfThenElse(Eq(code, word(0xFF)), word(kF32.nan), power));
    } else {
        constexpr FloatLayout kIn = kLayout<kFrom>;
        constexpr float kLeast = 1.0F / (1U << (kIn.bias - 1 + kIn.mantissa_bits));
        const Words magnitude = And(code, word(kIn.sign - 1));
        const Words normal = Add(ShiftLeft<23 - kIn.mantissa_bits>(magnitude), word((127 - kIn.bias) << 23));
        const Words subnormal = as<uint32_t>(Mul(ConvertTo(Tag<float>(), as<int32_t>(magnitude)), real(kLeast)));
        Words bits = IfThenElse(below(magnitude, word(1U << kIn.mantissa_bits)), subnormal, normal);
        if constexpr (kIn.nan != 0) bits = IfThenElse(below(word(kIn.largest), magnitude), word(kF32.nan), bits);
        if constexpr (kIn.infinity != 0)
            bits = IfThenElse(Eq(magnitude, word(kIn.infinity)), word(kF32.infinity), bits);
        return as<float>(Or(bits, ShiftLeft<32 - bits_of(kFrom)>(Xor(code, magnitude))));
    }
}

// `distance` is how far the f32 exponent is from 0. HiFloat8 keeps 3, 2, 1 or no bits of the mantissa.
HWY_INLINE Words hif8_mantissa_bits(Words distance) {
    Words bits = word(3);
    for (const uint32_t limit : {3, 7, 15})
        bits = Add(bits, VecFromMask(Tag<uint32_t>(), below(word(limit), distance)));
    return bits;
}

HWY_INLINE Words exponent_distance(Words magnitude) {
    return as<uint32_t>(Abs(as<int32_t>(Sub(ShiftRight<23>(magnitude), word(127)))));
}

// Rounds the bits of a positive f32 to HiFloat8's precision. Whatever ends below 2^-22 stands for zero.
HWY_INLINE Words round_to_hif8(Words magnitude, Narrowing how) {
    const Words distance = exponent_distance(magnitude);
    const Words kept = hif8_mantissa_bits(distance), shift = Sub(word(23), kept);
    // The position between the two neighbours, in 32 bits. Just below the least value they are 0 and that value.
    const Words fraction = IfThenElse(Eq(distance, word(23)), Or(ShiftLeft<8>(magnitude), word(kF32.sign)),
                                      Shl(magnitude, Add(kept, word(9))));
    Words up = ShiftRight<31>(fraction);
    if (how.rounding == Rounding::Hybrid) {
        const auto down = how.from_f16
                              ? below(ShiftRight<30>(fraction), Or(And(ShiftRight<12>(magnitude), word(2)), word(1)))
                              : below(ShiftRight<18>(fraction), And(magnitude, word(0x3FFF)));
        up = IfThenElse(below(distance, word(4)), up, IfThenZeroElse(down, word(1)));
    }
    return Shl(Add(Shr(magnitude, shift), up), shift);
}

HWY_INLINE Words narrow_to_hif8(Floats value, Narrowing how) {
    constexpr uint32_t kLargest = 0x47000000, kOverflow = 0x47400000;  // 2^15; 1.5 * 2^15, whose code is Inf
    const Words magnitude = magnitude_of(value);
    const Words rounded =
        Min(round_to_hif8(Min(magnitude, word(kOverflow)), how), word(how.saturate ? kLargest : kOverflow));

    const Words distance = exponent_distance(rounded), kept = hif8_mantissa_bits(distance);
    const auto near_one = below(distance, word(2));
    // The prefix, less the leading bit of `distance`, which is not stored.
    const Words prefix = IfThenElse(near_one, word(0x08), Sub(word(0x70), ShiftLeft<5>(kept)));
    const Words exponent_sign =
        IfThenElseZero(below(rounded, word(127 << 23)), IfThenElse(near_one, word(8), word(16)));
    const Words mantissa = Shr(And(rounded, word(0x7FFFFF)), Sub(word(23), kept));
    const Words normal = Add(Add(prefix, Shl(distance, kept)), Add(exponent_sign, mantissa));
    const Words code = IfThenElse(below(distance, word(16)), normal, Sub(word(23), Min(distance, word(23))));

    const Words sign = IfThenElseZero(AndNot(Eq(code, word(0)), sign_of(value)), word(0x80));  // there is no -0
    return IfThenElse(is_nan(magnitude), word(how.saturate ? 0 : kHiF8Nan), Or(code, sign));
}

template <Type kTo>
HWY_INLINE Words narrow(Floats value, Narrowing how) {
    const Words magnitude = magnitude_of(value);
    if constexpr (kTo == Type::F32) {
        return IfThenElse(is_nan(magnitude), word(kF32.nan), as<uint32_t>(value));
    } else if constexpr (kTo == Type::HiF8) {
        return narrow_to_hif8(value, how);
    } else if constexpr (kTo == Type::E8M0) {
        return IfThenElse(is_nan(magnitude), word(0xFF), Min(ShiftRight<23>(magnitude), word(0xFE)));
    } else {
        constexpr FloatLayout kOut = kLayout<kTo>;
        constexpr uint32_t kDropped = 23 - kOut.mantissa_bits, kLeastNormal = 128 - kOut.bias;
        // Holding finite values just short of the next code lets the rounding mode decide whether they overflow.
        constexpr uint32_t kCeiling = ((kOut.largest + 1) << kDropped) + ((kLeastNormal - 1) << 23) - 1;
        Words scaled = Min(magnitude, word(kCeiling)), shift = word(kDropped);
        if constexpr (kLeastNormal > 1) {
            // A value that ends up subnormal is left with its hidden bit, and loses more of its low bits.
            const Words exponent = Min(Max(ShiftRight<23>(scaled), word(1)), word(kLeastNormal));
            scaled = Sub(scaled, ShiftLeft<23>(Sub(exponent, word(1))));
            shift = Min(Sub(word(kDropped + kLeastNormal), exponent), word(31));
        }
        const bool saturate = how.saturate || kOut.nan == 0;
        const Words limit = word(saturate ? kOut.largest : kOut.largest + 1);
        Words code = Min(shift_rounding(scaled, shift, sign_of(value), how.rounding), limit);
        code = IfThenElse(Eq(magnitude, word(kF32.infinity)), limit, code);
        code = Or(code, IfThenElseZero(sign_of(value), word(kOut.sign)));
        const bool keeps_nan = !saturate || (how.fp8_keeps_nan && bits_of(kTo) == 8);
        return IfThenElse(is_nan(magnitude), word(keeps_nan ? kOut.nan : 0), code);
    }
}

// The magnitude of `value` rounded to an integer, modulo 2^32.
HWY_INLINE Words integer_magnitude(Floats value, Rounding rounding) {
    constexpr uint32_t kUnitExponent = 127 + 23;
    const Words magnitude = magnitude_of(value), exponent = Max(ShiftRight<23>(magnitude), word(1));
    const Words significand = Sub(magnitude, ShiftLeft<23>(Sub(exponent, word(1))));
    const Words lesser = Min(exponent, word(kUnitExponent));
    const Words right = Min(Sub(word(kUnitExponent), lesser), word(31)), left = Sub(exponent, lesser);
    const Words rounded = shift_rounding(significand, right, sign_of(value), rounding);
    return IfThenElseZero(below(left, word(32)), Shl(rounded, Min(left, word(31))));
}

// Tells NaNs among floats held as signed integers.
template <Type kType>
HWY_INLINE MaskOf<Lane<kType>> holds_nan(VecOf<Lane<kType>> bits) {
    using T = Lane<kType>;
    return Gt(And(bits, splat<T>(std::numeric_limits<T>::max())), splat<T>(kLayout<kType>.infinity));
}

// Maps floats to integers in the same order, with -0 below +0. It is its own inverse.
template <class T>
HWY_INLINE VecOf<T> flip_negatives(VecOf<T> bits) {
    return Xor(bits, And(BroadcastSignBit(bits), splat<T>(std::numeric_limits<T>::max())));
}

}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
