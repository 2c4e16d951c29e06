// The CTRL register, which chooses how conversions and arithmetic saturate.
#pragma once

#include <cstdint>

#include "davsim/encoding.h"

namespace davsim::isa {

struct Ctrl {
    static constexpr uint64_t kReset = 0x1000000000000008;
    static constexpr int kMmadReadsHiF8 = 45, kHf32 = 46, kHf32TiesToZero = 47;
    static constexpr int kFloatsOverflow = 48, kFp8KeepsNan = 50, kIntegersSaturate = 53, kIntegerCastsWrap = 59,
                         kOverridesInstructions = 60;

    uint64_t bits = kReset;

    constexpr bool bit(int index) const { return (bits >> index & 1) != 0; }

    constexpr bool float_cast_saturates(Saturation own) const { return saturates(own, kFloatsOverflow); }
    constexpr bool integer_cast_saturates(Saturation own) const { return saturates(own, kIntegerCastsWrap); }
    constexpr bool half_arithmetic_saturates() const { return bit(kOverridesInstructions) && !bit(kFloatsOverflow); }
    constexpr bool integer_arithmetic_saturates() const { return bit(kIntegersSaturate); }
    constexpr bool fp8_keeps_nan() const { return bit(kFp8KeepsNan); }
    constexpr bool cube_saturates() const { return !bit(kFloatsOverflow); }
    constexpr bool mmad_reads_hif8() const { return bit(kMmadReadsHiF8); }
    constexpr bool hf32() const { return bit(kHf32); }
    constexpr bool hf32_ties_to_zero() const { return bit(kHf32TiesToZero); }
    constexpr bool atomic_stores() const { return (bits >> 6 & 7) != 0; }

private:
    constexpr bool saturates(Saturation own, int disable_bit) const {
        return bit(kOverridesInstructions) ? !bit(disable_bit) : own == Saturation::On;
    }
};

}  // namespace davsim::isa
