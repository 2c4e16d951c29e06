// What the library needs to know about element types.
#pragma once

#include <pto/base/constants.h>

#include <limits>
#include <type_traits>

namespace pto::detail {

template <typename T, typename... Choices>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Choices> || ...);

using davsim::kIsFp4;

template <typename T>
inline constexpr bool kIsFloat = kIsOneOf<T, float, half, bfloat16_t>;
template <typename T>
inline constexpr bool kIsInteger = kIsOneOf<T, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t>;

// The unsigned type in which elements are moved. 64-bit elements move as pairs of words.
template <typename T>
using Bits = std::conditional_t<sizeof(T) == 1, uint8_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>;

// Shapes and strides count fp4 values, of which a byte holds two.
template <typename T>
AICORE constexpr int64_t bytes_of(int64_t count) {
    return kIsFp4<T> ? (count + 1) / 2 : count * static_cast<int64_t>(sizeof(T));
}

template <typename T>
inline constexpr int kPerBlock = kIsFp4<T> ? 2 * BLOCK_BYTE_SIZE : BLOCK_BYTE_SIZE / static_cast<int>(sizeof(T));

// The bits of the value that no other exceeds, which for floats is infinity.
template <typename T>
AICORE constexpr Bits<T> greatest_bits() {
    if constexpr (std::is_same_v<T, float>) {
        return 0x7F800000;
    } else if constexpr (std::is_same_v<T, bfloat16_t>) {
        return 0x7F80;
    } else if constexpr (std::is_same_v<T, half>) {
        return 0x7C00;
    } else {
        return std::numeric_limits<T>::max();
    }
}

template <typename T>
AICORE constexpr Bits<T> least_bits() {
    if constexpr (kIsFloat<T>) {
        return greatest_bits<T>() | Bits<T>{1} << (8 * sizeof(T) - 1);
    } else {
        return static_cast<Bits<T>>(std::numeric_limits<T>::min());
    }
}

}  // namespace pto::detail
