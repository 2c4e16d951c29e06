// How MX quantization turns each group's largest magnitude into a shared exponent and a multiplier.
#pragma once

#include <pto/base/registers.h>

namespace pto::detail {

inline constexpr int kFractionBits = 23;
inline constexpr int32_t kLargestScale = 254;  // e8m0 code e stands for 2^(e - 127)
inline constexpr int32_t kNanScale = 255;
inline constexpr int32_t kLeastScaleBits = 0x00400000;  // 2^-127, a subnormal float
inline constexpr int32_t kNanBits = 0x7FC00000;

// Multipliers are powers of two, which bfloat16_t holds for half sources too.
template <typename T>
using MxMultiplier = std::conditional_t<std::is_same_v<T, float>, float, bfloat16_t>;

template <QuantType Format, QuantScaleAlg Algorithm>
PTO_INTERNAL void shared_exponent(RegTensor<int32_t>& exponent, RegTensor<float>& largest, MaskReg& active) {
    if constexpr (Algorithm == QuantScaleAlg::OCP) {
        // The maximum's binade becomes the element format's top one.
        constexpr int32_t kTopExponent = Format == QuantType::MXFP8 ? 8 : 2;
        vshrs(exponent, as<int32_t>(largest), kFractionBits, active, MODE_ZEROING);
        vadds(exponent, exponent, -kTopExponent, active, MODE_ZEROING);
        vmaxs(exponent, exponent, 0, active, MODE_ZEROING);
    } else {
        // The maximum over the format's largest value, rounded up to a power of two by a carry out of the fraction.
        constexpr float kLargestElement = Format == QuantType::MXFP8 ? 448.0f : 6.0f;
        RegTensor<float> ratio;
        MaskReg above_least;
        vmuls(ratio, largest, 1.0f / kLargestElement, active, MODE_ZEROING);
        vcmps_gt(above_least, as<int32_t>(ratio), kLeastScaleBits, active);
        vadds(exponent, as<int32_t>(ratio), (1 << kFractionBits) - 1, above_least, MODE_ZEROING);
        vshrs(exponent, exponent, kFractionBits, active, MODE_ZEROING);
        vmins(exponent, exponent, kLargestScale, active, MODE_ZEROING);
    }
}

// Where the exponents go: `runs` runs of `run_groups` bytes each.
struct MxExponents {
    __ubuf__ uint8_t* data;
    uint32_t pitch;
    uint16_t runs;
    uint32_t run_groups;
};

// Maxima and multipliers have no gaps between runs. The arithmetic is in 32-bit lanes for every source type.
template <QuantType Format, QuantScaleAlg Algorithm, typename Max, typename Multiplier>
PTO_INTERNAL void choose_scales(const MxExponents& exponents, __ubuf__ Multiplier* multipliers, __ubuf__ Max* maxima) {
    constexpr uint32_t kStep = kLanes<float>;
    const uint16_t steps = CeilDivision(exponents.run_groups, kStep);
    RegTensor<Max> stored;
    RegTensor<float> largest;
    RegTensor<int32_t> exponent, multiplier, largest_scale, nan_scale, nan;
    UnalignReg tail;
    vbr(largest_scale, kLargestScale);
    vbr(nan_scale, kNanScale);
    vbr(nan, kNanBits);
    for (uint16_t run = 0; run < exponents.runs; ++run) {
        uint32_t remaining = exponents.run_groups;
        for (uint16_t step = 0; step < steps; ++step) {
            const uint32_t before = remaining;
            MaskReg active = CreatePredicate<float>(remaining);
            load_unaligned(stored, maxima + run * exponents.run_groups + step * kStep);
            if constexpr (std::is_same_v<Max, float>) {
                largest = stored;
            } else {
                vunpack(as<uint32_t>(largest), as<uint16_t>(stored), LOWER);
                vcvt(largest, as<Max>(largest), active, PART_EVEN);
            }

            shared_exponent<Format, Algorithm>(exponent, largest, active);
            // 2^(127 - e), whose last value has no exponent field.
            vsub(multiplier, largest_scale, exponent, active, MODE_ZEROING);
            vshls(multiplier, multiplier, kFractionBits, active, MODE_ZEROING);
            vmaxs(multiplier, multiplier, kLeastScaleBits, active, MODE_ZEROING);

            MaskReg is_nan;
            vcmp_ne(is_nan, largest, largest, active);
            vsel(exponent, nan_scale, exponent, is_nan);
            vsel(multiplier, nan, multiplier, is_nan);

            vsts(as<uint8_t>(exponent), exponents.data, run * exponents.pitch + step * kStep, PK4_B32, active);
            if constexpr (sizeof(Multiplier) == 2) {
                vshrs(multiplier, multiplier, 16, active, MODE_ZEROING);
                vpack(as<uint16_t>(multiplier), as<uint32_t>(multiplier), LOWER);
            }
            vstus(tail, before - remaining, as<Multiplier>(multiplier), multipliers, POST_UPDATE);
        }
    }
    vstas(tail, multipliers, 0, POST_UPDATE);
}

}  // namespace pto::detail
