// How MX quantization scales its source and rounds it to fp8 or fp4 elements.
#pragma once

#include <pto/ops/mx_scales.h>
#include <pto/ops/mx_source.h>

namespace pto::detail {

// Loads the eight multipliers of a step, each into a block of its own.
template <typename T, bool Dense>
class MultiplierReader {
public:
    using Multiplier = MxMultiplier<T>;

    PTO_INTERNAL MultiplierReader(__ubuf__ Multiplier* data, uint32_t run_groups, MaskReg& all)
        : data_(data), run_groups_(run_groups) {
        if constexpr (!Dense) {
            vci(block_of_lane_, 0, INC_ORDER);
            vshrs(block_of_lane_, block_of_lane_, sizeof(T) == 2 ? 4 : 3, all, MODE_ZEROING);
        }
    }

    PTO_INTERNAL void load(RegTensor<Multiplier>& blocks, uint32_t run, uint32_t step) {
        if constexpr (!Dense) {
            // A row's multipliers start anywhere, and the spreading load needs them aligned.
            load_unaligned(blocks, data_ + run * run_groups_ + step * kStepGroups);
            vselr(blocks, blocks, as<Bits<T>>(block_of_lane_));
        } else if constexpr (sizeof(T) == 2) {
            vlds(blocks, data_, step * kStepGroups, E2B_B16);
        } else {
            vlds(blocks, data_, step * kStepGroups, E2B_B32);
        }
    }

private:
    __ubuf__ Multiplier* data_;
    uint32_t run_groups_;
    RegTensor<std::make_signed_t<Bits<T>>> block_of_lane_;
};

// Lane i of quarter k is element 4i + k. Each group then lies in one block, and converting quarter k into byte k of
// each lane restores the order.
template <typename T, bool Dense>
PTO_INTERNAL void load_quarters(RegTensor<float> (&quarters)[4], const MxSource<T, Dense>& source, uint32_t run,
                                uint32_t step, MaskReg& all) {
    if constexpr (std::is_same_v<T, float>) {
        FloatStep x;
        load_step(x, source, run, step);
        vdintlv(quarters[0], quarters[2], x.even[0], x.even[1]);
        vdintlv(quarters[1], quarters[3], x.odd[0], x.odd[1]);
    } else {
        RegTensor<T> even, odd;
        vlds(even, odd, source.data, source.offset(run, step), DINTLV_B16);
        vcvt(quarters[0], even, all, PART_EVEN);
        vcvt(quarters[1], odd, all, PART_EVEN);
        vcvt(quarters[2], even, all, PART_ODD);
        vcvt(quarters[3], odd, all, PART_ODD);
    }
}

template <typename Slot>
PTO_INTERNAL void scale_to_fp8(RegTensor<uint8_t>& bytes, RegTensor<float> x, RegTensor<float>& multiplier,
                               MaskReg& all, Slot slot) {
    vmul(x, x, multiplier, all, MODE_ZEROING);
    vcvt(as<float8_e4m3_t>(bytes), x, all, ROUND_R, RS_ENABLE, slot);
}

template <typename T, bool Dense>
PTO_INTERNAL void write_fp8(__ubuf__ uint8_t* to, const MxSource<T, Dense>& source,
                            __ubuf__ MxMultiplier<T>* multipliers) {
    const uint16_t steps = source.steps();
    RegTensor<float> quarters[4], multiplier;
    RegTensor<uint8_t> bytes[4];
    MaskReg all = pset_b8(PAT_ALL);
    MultiplierReader<T, Dense> reader(multipliers, source.run_groups, all);
    for (uint16_t run = 0; run < source.runs; ++run) {
        uint32_t remaining = source.run_groups * kGroup;
        for (uint16_t step = 0; step < steps; ++step) {
            reader.load(as<MxMultiplier<T>>(multiplier), run, step);
            if constexpr (sizeof(T) == 2) vcvt(multiplier, as<bfloat16_t>(multiplier), all, PART_EVEN);
            load_quarters(quarters, source, run, step, all);
            scale_to_fp8(bytes[0], quarters[0], multiplier, all, PART_P0);
            scale_to_fp8(bytes[1], quarters[1], multiplier, all, PART_P1);
            scale_to_fp8(bytes[2], quarters[2], multiplier, all, PART_P2);
            scale_to_fp8(bytes[3], quarters[3], multiplier, all, PART_P3);
            vor(bytes[0], bytes[0], bytes[1], all, MODE_ZEROING);
            vor(bytes[2], bytes[2], bytes[3], all, MODE_ZEROING);
            vor(bytes[0], bytes[0], bytes[2], all, MODE_ZEROING);
            MaskReg active = CreatePredicate<uint8_t>(remaining);
            vsts(bytes[0], to, source.offset(run, step), NORM_B8, active);
        }
    }
}

// fp4 comes only from bfloat16_t. Rounding to odd on the way there keeps the second rounding from meeting a false tie.
PTO_INTERNAL void round_to_odd(RegTensor<bfloat16_t>& result, RegTensor<half> x, MaskReg& all) {
    RegTensor<uint16_t> below, above, last_bit;
    MaskReg inexact;
    vcvt(as<bfloat16_t>(below), x, all, ROUND_F);
    vcvt(as<bfloat16_t>(above), x, all, ROUND_C);
    vcmp_ne(inexact, below, above, all);
    vdup(last_bit, 1, inexact, MODE_ZEROING);
    vmin(below, below, above, all, MODE_ZEROING);  // the neighbour nearer to zero
    vor(as<uint16_t>(result), below, last_bit, all, MODE_ZEROING);
}

// The conversion turns NaN into 0, whereas a group with a NaN is to be all +6.
template <typename T, typename Slot>
PTO_INTERNAL void scale_to_fp4(RegTensor<uint8_t>& bytes, RegTensor<T>& x, RegTensor<bfloat16_t>& multiplier,
                               RegTensor<bfloat16_t>& six, MaskReg& is_nan, MaskReg& all, Slot slot) {
    RegTensor<bfloat16_t> scaled = as<bfloat16_t>(x);
    if constexpr (std::is_same_v<T, half>) round_to_odd(scaled, x, all);
    vmul(scaled, scaled, multiplier, all, MODE_ZEROING);
    vsel(scaled, six, scaled, is_nan);
    vcvt(as<float4_e2m1x2_t>(bytes), scaled, all, ROUND_R, slot);
}

template <typename T, bool Dense>
PTO_INTERNAL void write_fp4(__ubuf__ uint8_t* to, const MxSource<T, Dense>& source, __ubuf__ bfloat16_t* multipliers) {
    constexpr uint16_t kSixBits = 0x40C0;
    const uint16_t steps = source.steps();
    RegTensor<T> even_pairs, odd_pairs;
    RegTensor<bfloat16_t> multiplier, six;
    RegTensor<uint8_t> low, high;
    UnalignReg tail;
    MaskReg all = pset_b8(PAT_ALL);
    MultiplierReader<T, Dense> reader(multipliers, source.run_groups, all);
    vbr(as<uint16_t>(six), kSixBits);
    for (uint16_t run = 0; run < source.runs; ++run) {
        // A row of fp4 may start in the middle of a block.
        __ubuf__ uint8_t* next = to + source.offset(run, 0) / 2;
        uint32_t remaining = source.run_groups * kGroup / 2;
        for (uint16_t step = 0; step < steps; ++step) {
            MaskReg is_nan;
            reader.load(multiplier, run, step);
            vcmp_ne(is_nan, multiplier, multiplier, all);
            // Two elements make a byte, so they stay together, and each group still lies in one block.
            vlds(as<uint32_t>(even_pairs), as<uint32_t>(odd_pairs), (__ubuf__ uint32_t*)source.data,
                 source.offset(run, step) / 2, DINTLV_B32);
            scale_to_fp4(low, even_pairs, multiplier, six, is_nan, all, PART_P0);
            scale_to_fp4(high, odd_pairs, multiplier, six, is_nan, all, PART_P1);
            vor(low, low, high, all, MODE_ZEROING);
            vpack(as<uint16_t>(low), as<uint32_t>(low), LOWER);
            vstus(tail, take(remaining, kStepElements / 2), low, next, POST_UPDATE);
        }
        vstas(tail, next, 0, POST_UPDATE);
    }
}

}  // namespace pto::detail
