// The bit layouts of the floating-point formats.
#pragma once

#include <array>
#include <cstdint>

#include "davsim/encoding.h"

namespace davsim::isa {

// A format with sign, exponent and mantissa fields. Codes are given without their sign.
struct FloatLayout {
    int mantissa_bits;
    uint32_t bias;
    uint32_t sign;
    uint32_t largest;
    uint32_t infinity;  // 0 if there is none
    uint32_t nan;       // the one that instructions produce; 0 if there is none
};

template <Type kType>
inline constexpr FloatLayout kLayout = {};
template <>
inline constexpr FloatLayout kLayout<Type::F32> = {23, 127, 0x80000000, 0x7F7FFFFF, 0x7F800000, 0x7FFFFFFF};
template <>
inline constexpr FloatLayout kLayout<Type::F16> = {10, 15, 0x8000, 0x7BFF, 0x7C00, 0x7FFF};
template <>
inline constexpr FloatLayout kLayout<Type::BF16> = {7, 127, 0x8000, 0x7F7F, 0x7F80, 0x7FFF};
template <>
inline constexpr FloatLayout kLayout<Type::E4M3> = {3, 7, 0x80, 0x7E, 0, 0x7F};
template <>
inline constexpr FloatLayout kLayout<Type::E5M2> = {2, 15, 0x80, 0x7B, 0x7C, 0x7F};
template <>
inline constexpr FloatLayout kLayout<Type::E2M1> = {1, 1, 8, 7, 0, 0};
template <>
inline constexpr FloatLayout kLayout<Type::E1M2> = {2, 1, 8, 7, 0, 0};

inline constexpr FloatLayout kF32 = kLayout<Type::F32>;

// HiFloat8 trades mantissa bits for exponent bits as it moves away from 1. A prefix after the sign says how many:
//   0000 mmm  2^(m - 23)      0001 mmm  E = 0           001 s mmm   E = ±1
//   01 s e mmm  E = ±(2 + e)  10 s ee mm  E = ±(4 + e)  11 s eee m  E = ±(8 + e)
inline constexpr uint32_t kHiF8Nan = 0x80, kHiF8Infinity = 0x6F;

// The f32 bits of a HiFloat8 code.
constexpr uint32_t hif8_bits(uint32_t code) {
    const uint32_t sign = (code & 0x80) << 24, rest = code & 0x7F;
    if (rest == 0) return code == kHiF8Nan ? kF32.nan : 0;
    if (rest == kHiF8Infinity) return sign | kF32.infinity;
    if (rest < 0x08) return sign | (127 - 23 + rest) << 23;
    const uint32_t mantissa_bits = rest < 0x40 ? 3 : rest < 0x60 ? 2 : 1;
    const uint32_t lead = rest < 0x10 ? 0 : rest < 0x20 ? 1 : 16 >> mantissa_bits;  // the field's bit that holds s
    const uint32_t field = lead == 0 ? 0 : rest >> mantissa_bits & (2 * lead - 1);
    const uint32_t exponent = (field & lead) != 0 ? 127 - field : 127 + (field | lead);
    return sign | exponent << 23 | (rest << (23 - mantissa_bits) & 0x7FFFFF);
}

inline constexpr auto kHiF8Bits = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t code = 0; code < table.size(); ++code) table[code] = hif8_bits(code);
    return table;
}();

// What a conversion to a narrower float does with values that it cannot hold.
struct Narrowing {
    Rounding rounding = Rounding::NearestEven;
    bool saturate = false;
    bool fp8_keeps_nan = false;
    bool from_f16 = false;  // Rounding::Hybrid dithers with the source's last bits
};

constexpr Rounding rounding_or_default(Rounding rounding, Type to) {
    if (rounding != Rounding::Default) return rounding;
    return to == Type::HiF8 ? Rounding::NearestAway : Rounding::NearestEven;
}

}  // namespace davsim::isa
