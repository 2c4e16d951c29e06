// How MX quantization walks over its source, and how it finds the largest magnitude of each group.
#pragma once

#include <pto/base/registers.h>

namespace pto::detail {

inline constexpr uint32_t kGroup = 32;  // elements that share a scale
// Each step takes eight groups, because a register has eight blocks to reduce or to broadcast to.
inline constexpr uint32_t kStepGroups = 8;
inline constexpr uint32_t kStepElements = kStepGroups * kGroup;

// The source as runs of consecutive groups. When `Dense`, it is one run without invalid columns; otherwise each row
// is a run.
template <typename T, bool Dense>
struct MxSource {
    __ubuf__ T* data;
    uint32_t pitch;  // in elements, of the output too
    uint16_t runs;
    uint32_t run_groups;
    uint32_t valid_cols;

    PTO_INTERNAL uint16_t steps() const { return CeilDivision(run_groups, kStepGroups); }
    PTO_INTERNAL uint32_t offset(uint32_t run, uint32_t step) const { return run * pitch + step * kStepElements; }
};

// The even and odd elements of the first and the second half of a step.
struct FloatStep {
    RegTensor<float> even[2];
    RegTensor<float> odd[2];
};

PTO_INTERNAL void keep_first(RegTensor<float>& value, uint32_t& count) {
    MaskReg valid = CreatePredicate<float>(count);
    vor(value, value, value, valid, MODE_ZEROING);
}

// A float source is never written to, so its invalid columns become zeros here.
template <bool Dense>
PTO_INTERNAL void load_step(FloatStep& x, const MxSource<float, Dense>& source, uint32_t run, uint32_t step) {
    const uint32_t offset = source.offset(run, step);
    vlds(x.even[0], x.odd[0], source.data, offset, DINTLV_B32);
    vlds(x.even[1], x.odd[1], source.data, offset + kStepElements / 2, DINTLV_B32);
    if constexpr (!Dense) {
        uint32_t valid = source.valid_cols;
        take(valid, step * kStepElements);
        uint32_t evens = (valid + 1) / 2;
        uint32_t odds = valid / 2;
        keep_first(x.even[0], evens);
        keep_first(x.even[1], evens);
        keep_first(x.odd[0], odds);
        keep_first(x.odd[1], odds);
    }
}

// Zeroes columns [valid_cols, pitch) of a 16-bit source.
PTO_INTERNAL void zero_padding(__ubuf__ uint16_t* data, uint32_t pitch, uint16_t rows, uint32_t valid_cols) {
    const uint16_t steps = CeilDivision(pitch - valid_cols, kLanes<uint16_t>);
    RegTensor<uint16_t> zero;
    UnalignReg tail;
    vbr(zero, 0);
    for (uint16_t row = 0; row < rows; ++row) {
        __ubuf__ uint16_t* to = data + row * pitch + valid_cols;
        uint32_t remaining = pitch - valid_cols;
        for (uint16_t step = 0; step < steps; ++step) {
            vstus(tail, take(remaining, kLanes<uint16_t>), zero, to, POST_UPDATE);
        }
        vstas(tail, to, 0, POST_UPDATE);
    }
}

// Magnitudes are compared as integers, which keeps their order and puts NaN above infinity.
template <typename Word>
PTO_INTERNAL void larger_magnitude(RegTensor<Word>& result, RegTensor<Word> a, RegTensor<Word> b,
                                   RegTensor<Word>& magnitude_bits, MaskReg& all) {
    vand(a, a, magnitude_bits, all, MODE_ZEROING);
    vand(b, b, magnitude_bits, all, MODE_ZEROING);
    vmax(result, a, b, all, MODE_ZEROING);
}

// Writes one maximum for each group, with no gaps between runs. `Max` is T, or bfloat16_t to truncate a half.
template <typename Max, typename T, bool Dense>
PTO_INTERNAL void find_maxima(__ubuf__ Max* maxima, const MxSource<T, Dense>& source) {
    using Word = Bits<T>;
    const uint16_t steps = source.steps();
    RegTensor<Word> magnitude_bits, first, second, largest;
    UnalignReg tail;
    MaskReg all = pset_b8(PAT_ALL);
    vbr(magnitude_bits, std::numeric_limits<Word>::max() >> 1);
    for (uint16_t run = 0; run < source.runs; ++run) {
        uint32_t remaining = source.run_groups;
        for (uint16_t step = 0; step < steps; ++step) {
            // Pairs of neighbours are folded until each group fits one block.
            if constexpr (std::is_same_v<T, float>) {
                FloatStep x;
                load_step(x, source, run, step);
                larger_magnitude(first, as<Word>(x.even[0]), as<Word>(x.odd[0]), magnitude_bits, all);
                larger_magnitude(second, as<Word>(x.even[1]), as<Word>(x.odd[1]), magnitude_bits, all);
                vdintlv(first, second, first, second);
                vmax(largest, first, second, all, MODE_ZEROING);
            } else {
                vlds(first, second, (__ubuf__ Word*)source.data, source.offset(run, step), DINTLV_B16);
                larger_magnitude(largest, first, second, magnitude_bits, all);
            }
            vcgmax(largest, largest, all, MODE_ZEROING);
            if constexpr (!std::is_same_v<Max, T>) vcvt(as<Max>(largest), as<T>(largest), all, ROUND_Z);
            vstus(tail, take(remaining, kStepGroups), as<Max>(largest), maxima, POST_UPDATE);
        }
    }
    vstas(tail, maxima, 0, POST_UPDATE);
}

}  // namespace pto::detail
