// QuantMX along axis -2, where a group is 32 rows of one column. TQUANT groups along rows, so this is a vector function
// of its own. Each lane keeps to one column, and no lane ever needs another's value.
#pragma once

#include <type_traits>

#include "../support/mx_reference.h"
#include "../support/tiles.h"

namespace quant_mx {

// Works on a pair of groups: 64 rows that are `Pitch` elements apart in UB, in the source and in the result.
template <typename T, pto::QuantType Format, uint32_t Pitch>
class ColumnQuantizer {
public:
    // Each column gets two scales in a row: its upper group's, then its lower group's.
    AICORE static void run(__ubuf__ uint8_t* elements, __ubuf__ uint16_t* scales, __ubuf__ T* x, uint32_t cols,
                           example::ScaleRule rule) {
        const uint16_t strips = example::divide_up(cols, kLanes);
        set_ctrl(kSaturationKeepsNan);
        __VEC_SCOPE__ {
            uint32_t remaining = cols;
            for (uint16_t strip = 0; strip < strips; ++strip) {
                const uint32_t width = min(remaining, kLanes);
                pto::MaskReg active = plt_b32(remaining, POST_UPDATE);
                Words upper, lower;
                const uint32_t top = strip * kLanes, middle = top + example::kMxGroup * Pitch;
                choose_scale(upper, x + top, rule, active);
                choose_scale(lower, x + middle, rule, active);
                write_group(elements + top / kPerByte, x + top, upper, width);
                write_group(elements + middle / kPerByte, x + middle, lower, width);

                vshls(lower, lower, 8, active, MODE_ZEROING);
                vor(upper, upper, lower, active, MODE_ZEROING);
                vsts(as<uint16_t>(upper), scales, top, PK_B32, active);
            }
        }
    }

private:
    using Floats = pto::RegTensor<float>;
    using Words = pto::RegTensor<int32_t>;

    static constexpr bool kIsFp8 = Format == pto::QuantType::MXFP8;
    static constexpr uint32_t kPerByte = kIsFp8 ? 1 : 2;
    static constexpr uint32_t kLanes = 64;
    static constexpr uint64_t kSaturationKeepsNan = uint64_t{1} << 50;
    static constexpr int kFractionBits = 23;
    static constexpr int32_t kLargestScale = 254, kNanScale = 255;  // e8m0 code e stands for 2^(e - 127)
    static constexpr int32_t kLeastScaleBits = 0x00400000;          // 2^-127, a subnormal float

    template <typename To, typename From>
    AICORE static pto::RegTensor<To>& as(pto::RegTensor<From>& reg) {
        return reinterpret_cast<pto::RegTensor<To>&>(reg);
    }

    AICORE static void load_row(Floats& value, __ubuf__ T* x, uint32_t row, pto::MaskReg& active) {
        if constexpr (std::is_same_v<T, float>) {
            vlds(value, x, row * Pitch, NORM);
        } else {
            vlds(as<T>(value), x, row * Pitch, UNPK_B16);
            vcvt(value, as<T>(value), active, PART_EVEN);
        }
    }

    // Where a lane of `value` is NaN, that of `result` becomes `bits`.
    AICORE static void replace_nan(Words& result, Floats& value, int32_t bits, pto::MaskReg& active) {
        pto::MaskReg is_nan;
        vcmp_ne(is_nan, value, value, active);
        vdup(result, bits, is_nan, MODE_MERGING);
    }

    AICORE static void choose_scale(Words& scale, __ubuf__ T* x, example::ScaleRule rule, pto::MaskReg& active) {
        // Magnitudes are compared as integers, which keeps their order and puts NaN above infinity.
        Floats value;
        Words largest, magnitude_bits;
        vbr(largest, 0);
        vbr(magnitude_bits, 0x7FFFFFFF);
        for (uint16_t row = 0; row < uint16_t{example::kMxGroup}; ++row) {
            load_row(value, x, row, active);
            vand(as<int32_t>(value), as<int32_t>(value), magnitude_bits, active, MODE_ZEROING);
            vmax(largest, largest, as<int32_t>(value), active, MODE_ZEROING);
        }

        if (rule == example::ScaleRule::Ocp) {
            constexpr int32_t kTopExponent = kIsFp8 ? 8 : 2;
            vshrs(scale, largest, kFractionBits, active, MODE_ZEROING);
            vadds(scale, scale, -kTopExponent, active, MODE_ZEROING);
            vmaxs(scale, scale, 0, active, MODE_ZEROING);
        } else {
            // A carry out of the fraction rounds up to a power of two.
            constexpr float kLargestElement = kIsFp8 ? 448 : 6;
            pto::MaskReg above_least;
            vmuls(value, as<float>(largest), 1 / kLargestElement, active, MODE_ZEROING);
            vcmps_gt(above_least, as<int32_t>(value), kLeastScaleBits, active);
            vadds(scale, as<int32_t>(value), (1 << kFractionBits) - 1, above_least, MODE_ZEROING);
            vshrs(scale, scale, kFractionBits, active, MODE_ZEROING);
            vmins(scale, scale, kLargestScale, active, MODE_ZEROING);
        }
        replace_nan(scale, as<float>(largest), kNanScale, active);
    }

    // 2^(127 - scale), or NaN for the scale that stands for it.
    AICORE static void invert(Words& multiplier, Words& scale, pto::MaskReg& active) {
        pto::MaskReg is_nan;
        vbr(multiplier, kLargestScale);
        vsub(multiplier, multiplier, scale, active, MODE_ZEROING);
        vshls(multiplier, multiplier, kFractionBits, active, MODE_ZEROING);
        vmaxs(multiplier, multiplier, kLeastScaleBits, active, MODE_ZEROING);
        vcmps_eq(is_nan, scale, kNanScale, active);
        vdup(multiplier, 0x7FC00000, is_nan, MODE_MERGING);
    }

    // fp4 comes only from bf16. Rounding to odd on the way there keeps the second rounding from meeting a false tie.
    AICORE static void round_to_odd(Words& bits, pto::MaskReg& active) {
        Words sticky;
        vbr(sticky, 0xFFFF);
        vand(sticky, sticky, bits, active, MODE_ZEROING);
        vmins(sticky, sticky, 1, active, MODE_ZEROING);
        vshrs(bits, bits, 16, active, MODE_ZEROING);
        vor(bits, bits, sticky, active, MODE_ZEROING);
        vpack(as<uint16_t>(bits), as<uint32_t>(bits), LOWER);
    }

    AICORE static void write_group(__ubuf__ uint8_t* to, __ubuf__ T* x, Words& scale, uint32_t width) {
        uint32_t bytes = width / kPerByte;
        pto::MaskReg active = plt_b32(width, POST_UPDATE), stored = plt_b32(bytes, POST_UPDATE), all = pset_b8(PAT_ALL);
        Floats value;
        Words multiplier;
        pto::RegTensor<uint8_t> codes;
        invert(multiplier, scale, active);
        for (uint16_t row = 0; row < uint16_t{example::kMxGroup}; ++row) {
            load_row(value, x, row, active);
            vmul(value, value, as<float>(multiplier), active, MODE_ZEROING);
            if constexpr (kIsFp8) {
                vcvt(as<float8_e4m3_t>(codes), value, active, ROUND_R, RS_ENABLE, PART_P0);
            } else {
                constexpr int32_t kSixBits = 0x40C00000;  // the conversion would turn NaN into 0
                replace_nan(as<int32_t>(value), value, kSixBits, active);
                round_to_odd(as<int32_t>(value), active);
                vcvt(as<float4_e2m1x2_t>(codes), as<bfloat16_t>(value), all, ROUND_R, PART_P0);
            }
            vsts(codes, to, row * Pitch / kPerByte, PK4_B32, stored);
        }
    }
};

}  // namespace quant_mx
