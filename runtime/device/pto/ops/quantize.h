// TQUANT: quantization to MX formats with a scale for each group, and to INT8 with a scale for each row.
#pragma once

#include <pto/base/event.h>
#include <pto/base/tile.h>
#include <pto/ops/mx_elements.h>

namespace pto {
namespace detail {

// Each conversion's own saturation flag rules, and a saturating conversion to fp8 keeps NaN.
inline constexpr uint64_t kMxCtrl = uint64_t{1} << 50;

// Three passes, so that each works on whole registers: maxima, then scales, then elements.
template <QuantType Format, QuantScaleAlg Algorithm, typename T, bool Dense, typename Dst, typename Max,
          typename Scaling>
PTO_INTERNAL void quantize_groups(Dst& dst, const MxSource<T, Dense>& source, const MxExponents& exponents, Max& max,
                                  Scaling& scaling) {
    // OCP reads only the exponent of a maximum, which truncation to bfloat16_t keeps.
    using Maximum = std::conditional_t<Algorithm == QuantScaleAlg::OCP, MxMultiplier<T>, T>;
    __ubuf__ Maximum* maxima = data_as<Maximum>(max);
    __ubuf__ MxMultiplier<T>* multipliers = data_as<MxMultiplier<T>>(scaling);
    __ubuf__ uint8_t* to = data_as<uint8_t>(dst);
    __VEC_SCOPE__ {
        find_maxima(maxima, source);
        mem_bar(VST_VLD);
        choose_scales<Format, Algorithm>(exponents, multipliers, maxima);
        mem_bar(VST_VLD);
        if constexpr (Format == QuantType::MXFP8) {
            write_fp8(to, source, multipliers);
        } else {
            write_fp4(to, source, multipliers);
        }
    }
}

template <QuantType Format, QuantScaleAlg Algorithm, typename Dst, typename Src, typename Exp, typename Max,
          typename Scaling>
PTO_INTERNAL void quantize_mx(Dst& dst, Src& src, Exp& exp, Max& max, Scaling& scaling) {
    using T = typename Src::DType;
    static_assert(Format == QuantType::MXFP8 || Format == QuantType::MXFP4_E2M1,
                  "TQUANT with exponent, max and scaling tiles needs QuantType::MXFP8 or MXFP4_E2M1");
    static_assert(kIsFloat<T>, "MX TQUANT: the source must be float, bfloat16_t or half");
    static_assert(Format == QuantType::MXFP8 || sizeof(T) == 2, "MXFP4 TQUANT: the source must be bfloat16_t or half");
    static_assert(kIsNd<Src> && Src::Cols % kGroup == 0,
                  "MX TQUANT: the source must be row-major, with a multiple of 32 static columns");
    static_assert(kIsNd<Dst> && kIsNd<Exp> && sizeof(typename Dst::DType) == 1 && sizeof(typename Exp::DType) == 1,
                  "MX TQUANT: the element and exponent tiles must be row-major, with one-byte types");
    static_assert(sizeof(typename Max::DType) >= sizeof(T) && sizeof(typename Scaling::DType) >= sizeof(T),
                  "MX TQUANT: the max and scaling tiles need elements as wide as the source's");

    const uint16_t rows = src.GetValidRow();
    const uint32_t cols = src.GetValidCol();
    // An exponent tile of one row has a place for every static group, so the padding's groups are quantized too.
    constexpr bool kFlat = Exp::Rows == 1;
    const uint32_t groups = kFlat && Src::Rows > 1 ? Src::Cols / kGroup : CeilDivision(cols, kGroup);
    const MxExponents exponents = kFlat ? MxExponents{data_as<uint8_t>(exp), 0, 1, rows * groups}
                                        : MxExponents{data_as<uint8_t>(exp), Exp::Cols, rows, groups};

    set_ctrl(kMxCtrl);
    if constexpr (sizeof(T) == 2) {
        if (cols < Src::Cols) {
            __ubuf__ uint16_t* data = data_as<uint16_t>(src);
            __VEC_SCOPE__ { zero_padding(data, Src::Cols, rows, cols); }
        }
    }
    const bool has_stale_columns = sizeof(T) == 4 && cols != groups * kGroup;
    if (!has_stale_columns && (rows == 1 || groups * kGroup == Src::Cols)) {
        const MxSource<T, true> source{src.data(), Src::Cols, 1, rows * groups, cols};
        quantize_groups<Format, Algorithm>(dst, source, exponents, max, scaling);
    } else {
        const MxSource<T, false> source{src.data(), Src::Cols, rows, groups, cols};
        quantize_groups<Format, Algorithm>(dst, source, exponents, max, scaling);
    }
}

template <QuantType Format, typename Slot>
PTO_INTERNAL void scale_to_int16(RegTensor<int16_t>& result, RegTensor<float> x, RegTensor<float>& scale,
                                 RegTensor<float>& offset, MaskReg& all, Slot slot) {
    vmul(x, x, scale, all, MODE_ZEROING);
    if constexpr (Format == QuantType::INT8_ASYM) vadd(x, x, offset, all, MODE_ZEROING);
    vcvt(result, x, all, ROUND_R, RS_ENABLE, slot);
}

// The chip converts floats to 8-bit integers only from half. Going by int16_t instead rounds once.
template <QuantType Format, typename Dst, typename Src, typename Para>
PTO_INTERNAL void quantize_int8(Dst& dst, const Src& src, const Para& scale, const Para* offset) {
    constexpr bool kAsymmetric = Format == QuantType::INT8_ASYM;
    using Byte = std::conditional_t<kAsymmetric, uint8_t, int8_t>;
    static_assert(kAsymmetric || Format == QuantType::INT8_SYM,
                  "TQUANT with a scale tile needs QuantType::INT8_SYM or INT8_ASYM");
    static_assert(std::is_same_v<typename Src::DType, float> && std::is_same_v<typename Para::DType, float>,
                  "INT8 TQUANT: the source, the scales and the offsets must be float");
    static_assert(std::is_same_v<typename Dst::DType, Byte>, "INT8_SYM gives int8_t, and INT8_ASYM uint8_t");
    static_assert(kIsNd<Dst> && kIsNd<Src>, "INT8 TQUANT needs row-major tiles without fractals");
    static_assert(kIsDn<Para> || (kIsNd<Para> && Para::Rows == 1),
                  "INT8 TQUANT: the scales and the offsets must be a column-major column, or a single row");

    if (kAsymmetric && offset == nullptr) trap();  // INT8_ASYM needs offsets
    const uint16_t rows = src.GetValidRow();
    const uint32_t cols = src.GetValidCol();
    const uint16_t steps = CeilDivision(cols, kLanes<int16_t>);
    __ubuf__ float* from = src.data();
    __ubuf__ float* scales = scale.data();
    __ubuf__ float* offsets = kAsymmetric ? offset->data() : scales;
    __ubuf__ Byte* to = dst.data();
    __VEC_SCOPE__ {
        RegTensor<float> row_scale, row_offset, even, odd;
        RegTensor<int16_t> whole, odd_whole;
        MaskReg all = pset_b8(PAT_ALL);
        for (uint16_t row = 0; row < rows; ++row) {
            vlds(row_scale, scales, row, BRC_B32);
            if constexpr (kAsymmetric) vlds(row_offset, offsets, row, BRC_B32);
            uint32_t remaining = cols;
            for (uint16_t step = 0; step < steps; ++step) {
                const uint32_t col = step * kLanes<int16_t>;
                MaskReg active = CreatePredicate<int16_t>(remaining);
                vlds(even, odd, from, row * Src::Cols + col, DINTLV_B32);
                scale_to_int16<Format>(whole, even, row_scale, row_offset, all, PART_EVEN);
                scale_to_int16<Format>(odd_whole, odd, row_scale, row_offset, all, PART_ODD);
                vor(whole, whole, odd_whole, active, MODE_ZEROING);
                vmaxs(whole, whole, std::numeric_limits<Byte>::min(), active, MODE_ZEROING);
                vmins(whole, whole, std::numeric_limits<Byte>::max(), active, MODE_ZEROING);
                vsts(as<Byte>(whole), to, row * Dst::Cols + col, PK_B16, active);
            }
        }
    }
}

}  // namespace detail

// Quantizes each 32 columns of src's valid region with one e8m0 exponent. `max` and `scaling` are scratch, with an
// element for each group. Rows of dst are as far apart, in elements, as those of src. It zeroes the invalid columns of
// a 16-bit source, and overwrites CTRL.
template <auto Format, typename Dst, typename Src, typename Exp, typename Max, typename Scaling,
          QuantScaleAlg Algorithm = QuantScaleAlg::OCP, typename... Events>
PTO_INST RecordEvent TQUANT(Dst& dst, Src& src, Exp* exp, Max* max, Scaling* scaling, Events&... events) {
    TSYNC(events...);
    detail::quantize_mx<Format, Algorithm>(dst, src, *exp, *max, *scaling);
    return {};
}

// Multiplies each row by its scale, adds its offset for INT8_ASYM, then rounds to nearest even and clamps.
template <auto Format, typename Dst, typename Src, typename Para, detail::IfTile<Para> = 0, typename... Events>
PTO_INST RecordEvent TQUANT(Dst& dst, Src& src, Para& scale, Para* offset = nullptr, Events&... events) {
    TSYNC(events...);
    detail::quantize_int8<Format>(dst, src, scale, offset);
    return {};
}

// The scratch tile is for other chips.
template <auto Format, typename Dst, typename Src, typename Para, typename Tmp, detail::IfTile<Tmp> = 0,
          typename... Events>
PTO_INST RecordEvent TQUANT(Dst& dst, Src& src, Para& scale, Tmp& /*tmp*/, Para* offset = nullptr, Events&... events) {
    return TQUANT<Format>(dst, src, scale, offset, events...);
}

}  // namespace pto
