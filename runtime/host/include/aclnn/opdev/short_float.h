// What op::fp16_t and op::bfloat16 share. It needs no library and no compiler extension.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace op {
namespace detail {

// An IEEE 754 format of 16 bits, of which `Fraction` follow the point.
template <int Fraction>
struct ShortFormat {
    static constexpr int kBias = (1 << (14 - Fraction)) - 1;
    static constexpr int kSign = 0x8000;
    static constexpr int kInfinity = (2 * kBias + 1) << Fraction;

    // Rounds to nearest, with ties to even.
    static uint16_t encode(double value) {
        if (std::isnan(value)) return kInfinity | 1 << (Fraction - 1);
        const int sign = std::signbit(value) ? kSign : 0;
        const double size = std::fmin(std::fabs(value), std::ldexp(2, kBias));
        const int exponent = std::max(std::ilogb(size), 1 - kBias);
        const int units = static_cast<int>(std::nearbyint(std::ldexp(size, Fraction - exponent)));
        return static_cast<uint16_t>(sign | (((exponent + kBias - 1) << Fraction) + units));
    }
};

inline float float_with_bits(uint32_t bits) {
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

// A type says with this member that the operators below are for it.
template <typename T>
using ShortFloat = typename T::ShortFloat;

}  // namespace detail

// Two of one type give that type. In any other expression they count as floats.
template <typename T>
detail::ShortFloat<T> operator+(T a, T b) {
    return static_cast<float>(a) + static_cast<float>(b);
}

template <typename T>
detail::ShortFloat<T> operator-(T a, T b) {
    return static_cast<float>(a) - static_cast<float>(b);
}

template <typename T>
detail::ShortFloat<T> operator*(T a, T b) {
    return static_cast<float>(a) * static_cast<float>(b);
}

template <typename T>
detail::ShortFloat<T> operator/(T a, T b) {
    return static_cast<float>(a) / static_cast<float>(b);
}

template <typename T>
detail::ShortFloat<T> operator-(T a) {
    return -static_cast<float>(a);
}

template <typename T>
T& operator+=(T& a, detail::ShortFloat<T> b) {
    return a = a + b;
}

template <typename T>
T& operator-=(T& a, detail::ShortFloat<T> b) {
    return a = a - b;
}

template <typename T>
T& operator*=(T& a, detail::ShortFloat<T> b) {
    return a = a * b;
}

template <typename T>
T& operator/=(T& a, detail::ShortFloat<T> b) {
    return a = a / b;
}

}  // namespace op
