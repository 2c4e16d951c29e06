// Reference arithmetic for binary floating-point formats, done in doubles.
#pragma once

#include <cstdint>

namespace example {

struct FloatFormat {
    int exponent_bits;
    int fraction_bits;
    double largest;
    bool has_infinity;

    // Rounds to nearest even. A format without infinity saturates, and takes its highest code for NaN.
    uint32_t encode(double value) const;
    double decode(uint32_t code) const;
    double round(double value) const { return decode(encode(value)); }
};

inline constexpr FloatFormat kFp32{8, 23, 0x1.fffffep127, true};
inline constexpr FloatFormat kBf16{8, 7, 0x1.fep127, true};
inline constexpr FloatFormat kFp16{5, 10, 65504, true};
inline constexpr FloatFormat kE5m2{5, 2, 57344, true};
inline constexpr FloatFormat kE4m3{4, 3, 448, false};
inline constexpr FloatFormat kE2m1{2, 1, 6, false};

}  // namespace example
