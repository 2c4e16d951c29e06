// The host's half precision.
#pragma once

#include "bfloat16.h"

namespace op {

struct fp16_t {
    using ShortFloat = fp16_t;

    constexpr fp16_t() = default;
    // As in the toolkit, a uint16_t alone gives the bits and not the number.
    constexpr fp16_t(uint16_t bits) : val(bits) {}
    template <typename T, typename = decltype(static_cast<double>(std::declval<T>()))>
    fp16_t(const T& number) : val(detail::ShortFormat<10>::encode(static_cast<double>(number))) {}

    // Here a uint16_t is a number too.
    template <typename T>
    fp16_t& operator=(const T& number) {
        val = fp16_t(static_cast<double>(number)).val;
        return *this;
    }

    // Moved to a float's places, the fields lack only the difference of the two biases, 112.
    operator float() const {
        const uint32_t bits = (val & 0x8000U) << 16 | (val & 0x7FFFU) << 13;
        const bool is_finite = (val & 0x7C00) != 0x7C00;
        return is_finite ? detail::float_with_bits(bits) * detail::float_with_bits((127 + 112) << 23)
                         : detail::float_with_bits(bits | 0x7F800000);
    }

    float toFloat() const { return *this; }
    double toDouble() const { return toFloat(); }

    uint16_t val = 0;
};

}  // namespace op
