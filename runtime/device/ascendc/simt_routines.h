// Functions of float that both interfaces of SIMT code offer, and that are more than one built-in.
#pragma once

#include <davsim/intrinsics/simt.h>

namespace davsim::simt {

template <typename Sin, typename Cos>
DAVSIM_INTRINSIC void sincos(float x, Sin& sin, Cos& cos) {
    sin = compute<Math::Sin>(x);
    cos = compute<Math::Cos>(x);
}

template <typename Sin, typename Cos>
DAVSIM_INTRINSIC void sincospi(float x, Sin& sin, Cos& cos) {
    sin = compute<Math::SinPi>(x);
    cos = compute<Math::CosPi>(x);
}

template <typename Int>
DAVSIM_INTRINSIC float scaled(float x, Int exponent) {
    return compute<Math::Ldexp>(x, static_cast<float>(exponent));
}

// The conversion saturates, which gives 0 and infinity the ends of the range.
template <typename Float>
DAVSIM_INTRINSIC int exponent_of(Float x) {
    return __isnan(x) ? INT32_MIN : convert<int, ROUND::Z>(compute<Math::Logb>(x));
}

template <typename Int>
DAVSIM_INTRINSIC float split_exponent(float x, Int& exponent) {
    const int power = x == 0 || !__builtin_isfinite(x) ? 0 : exponent_of(x) + 1;
    exponent = power;
    return scaled(x, -power);
}

template <typename Float>
DAVSIM_INTRINSIC float split_at_point(float x, Float& whole) {
    const float truncated = convert<float, ROUND::Z>(x);
    whole = truncated;
    return __builtin_copysignf(__builtin_isinf(x) ? 0 : x - truncated, x);
}

// Gives the remainder from the nearest quotient. Of that, it keeps the sign and the low three bits.
template <typename Int>
DAVSIM_INTRINSIC float divide(float x, float y, Int& quotient) {
    const float remainder = compute<Math::Remainder>(x, y);
    const float reduced = compute<Math::Fmod>(x, 8 * y);
    quotient = convert<int, ROUND::R>((reduced - remainder) / y) % 8;
    return remainder;
}

template <typename... Floats>
DAVSIM_INTRINSIC float length(float first, Floats... rest) {
    ((first = compute<Math::Hypot>(first, rest)), ...);
    return first;
}

template <typename Float>
DAVSIM_INTRINSIC float length_of_array(int count, Float* values) {
    float sum = __builtin_fabsf(values[0]);
    for (int i = 1; i < count; ++i) sum = length(sum, values[i]);
    return sum;
}

}  // namespace davsim::simt
