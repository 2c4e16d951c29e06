// The host's bfloat16: the upper half of a float.
#pragma once

#include "short_float.h"

namespace op {

struct bfloat16 {
    using ShortFloat = bfloat16;
    struct from_bits_t {};

    constexpr bfloat16() = default;
    constexpr bfloat16(uint16_t bits, from_bits_t /*tag*/) : value(bits) {}
    template <typename T, typename = decltype(static_cast<double>(std::declval<T>()))>
    bfloat16(const T& number) : value(detail::ShortFormat<7>::encode(static_cast<double>(number))) {}

    operator float() const { return detail::float_with_bits(uint32_t{value} << 16); }
    constexpr bool IsZero() const { return (value & 0x7FFF) == 0; }

    static constexpr from_bits_t from_bits() { return {}; }
    static bfloat16 round_to_bfloat16(float number) { return number; }
    static constexpr bfloat16 epsilon() { return {0x3C00, from_bits()}; }
    static constexpr bfloat16 highest() { return {0x7F7F, from_bits()}; }
    static constexpr bfloat16 lowest() { return {0xFF7F, from_bits()}; }
    static constexpr bfloat16 min_positive_normal() { return {0x0080, from_bits()}; }

    uint16_t value = 0;
};

}  // namespace op
