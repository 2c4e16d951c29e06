// Operations that reduce each row of a tile to one value, or spread one value along each row.
#pragma once

#include <pto/ops/map.h>

namespace pto {
namespace detail {

template <Op Code, typename T>
AICORE constexpr Bits<T> identity_bits() {
    return Code == Op::TMAX ? least_bits<T>() : Code == Op::TMIN ? greatest_bits<T>() : 0;
}

// Folds a row's registers into one, lane by lane, so that the slow reduction across lanes runs once for each row.
template <Op Code, typename Dst, typename Src>
PTO_INTERNAL RecordEvent reduce_rows(Dst& dst, const Src& src) {
    using T = typename Src::DType;
    static_assert(kIsNd<Src> && !Dst::isBoxedLayout, "row reductions need a row-major source, and no fractals");
    static_assert(std::is_same_v<typename Dst::DType, T>, "a row reduction's result has the source's element type");
    static_assert(kIsOneOf<T, float, half, int32_t, int16_t>, "row reductions need float, half, int32_t or int16_t");
    // The sum of 16-bit integers comes in a 32-bit lane, whose low half is stored.
    using Result = std::conditional_t<Code == Op::TADD && std::is_same_v<T, int16_t>, int32_t, T>;

    if (src.GetValidCol() == 0) return {};
    const uint16_t rows = src.GetValidRow();
    const uint16_t whole_steps = (src.GetValidCol() - 1) / kLanes<T>;
    uint32_t last_lanes = src.GetValidCol() - whole_steps * kLanes<T>;
    __ubuf__ T* from = src.data();
    __ubuf__ T* to = dst.data();
    __VEC_SCOPE__ {
        RegTensor<T> identity, folded, next;
        RegTensor<Result> result;
        MaskReg all = pset_b8(PAT_ALL);
        MaskReg last = CreatePredicate<T>(last_lanes);
        vbr(as<Bits<T>>(identity), identity_bits<Code, T>());
        for (uint16_t row = 0; row < rows; ++row) {
            vlds(next, from, row * Src::Cols + whole_steps * kLanes<T>, NORM);
            vsel(folded, next, identity, last);
            for (uint16_t step = 0; step < whole_steps; ++step) {
                vlds(next, from, row * Src::Cols + step * kLanes<T>, NORM);
                apply<Code>(folded, folded, next, all);
            }
            if constexpr (Code == Op::TADD) vcadd(result, folded, all, MODE_ZEROING);
            if constexpr (Code == Op::TMAX) vcmax(result, folded, all, MODE_ZEROING);
            if constexpr (Code == Op::TMIN) vcmin(result, folded, all, MODE_ZEROING);
            vsts(as<T>(result), to, row * Dst::RowStride, kStoreFirst<T>, all);
        }
    }
    return {};
}

// The per-row operand is a column, or a row-major tile with 32 bytes for each row. It may come first or second.
template <Op Code, typename Dst, typename Src0, typename Src1>
PTO_INTERNAL RecordEvent map_with_rows(Dst& dst, const Src0& src0, const Src1& src1) {
    constexpr bool kFirstIsBlock = kRowBytes<Src0> == BLOCK_BYTE_SIZE && Src0::Cols < Src1::Cols;
    if constexpr (!Src0::isRowMajor || (Src1::isRowMajor && kFirstIsBlock)) {
        return map<Code>(dst, per_row<Src0::isRowMajor>(src0), elements(src1));
    } else {
        return map<Code>(dst, elements(src0), per_row<Src1::isRowMajor>(src1));
    }
}

template <typename Argument>
PTO_INTERNAL void wait_unless_tile(Argument& argument) {
    if constexpr (!kIsTile<Argument>) argument.Wait();
}

}  // namespace detail

// Each writes the first column of dst, for the valid rows of src.

template <typename Dst, typename Src, typename Tmp, typename... Events>
PTO_INST RecordEvent TROWSUM(Dst& dst, Src& src, Tmp& /*tmp*/, Events&... events) {
    TSYNC(events...);
    return detail::reduce_rows<Op::TADD>(dst, src);
}

template <typename Dst, typename Src, typename Tmp, typename... Events>
PTO_INST RecordEvent TROWMAX(Dst& dst, Src& src, Tmp& /*tmp*/, Events&... events) {
    TSYNC(events...);
    return detail::reduce_rows<Op::TMAX>(dst, src);
}

template <typename Dst, typename Src, typename Tmp, typename... Events>
PTO_INST RecordEvent TROWMIN(Dst& dst, Src& src, Tmp& /*tmp*/, Events&... events) {
    TSYNC(events...);
    return detail::reduce_rows<Op::TMIN>(dst, src);
}

// Fills each row of dst with the first element of that row of src.
template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TROWEXPAND(Dst& dst, Src& src, Events&... events) {
    TSYNC(events...);
    return detail::map<Op::TMOV_V2V>(dst, detail::per_row<false>(src));
}

// The arguments after the operands are events, which may follow a scratch tile that this chip does not need.

template <typename Dst, typename Src0, typename Src1, typename... Rest>
PTO_INST RecordEvent TROWEXPANDADD(Dst& dst, Src0& src0, Src1& src1, Rest&... rest) {
    (detail::wait_unless_tile(rest), ...);
    return detail::map_with_rows<Op::TADD>(dst, src0, src1);
}

template <typename Dst, typename Src0, typename Src1, typename... Rest>
PTO_INST RecordEvent TROWEXPANDSUB(Dst& dst, Src0& src0, Src1& src1, Rest&... rest) {
    (detail::wait_unless_tile(rest), ...);
    return detail::map_with_rows<Op::TSUB>(dst, src0, src1);
}

template <typename Dst, typename Src0, typename Src1, typename... Rest>
PTO_INST RecordEvent TROWEXPANDMUL(Dst& dst, Src0& src0, Src1& src1, Rest&... rest) {
    (detail::wait_unless_tile(rest), ...);
    return detail::map_with_rows<Op::TMUL>(dst, src0, src1);
}

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, typename Src0, typename Src1, typename... Rest>
PTO_INST RecordEvent TROWEXPANDDIV(Dst& dst, Src0& src0, Src1& src1, Rest&... rest) {
    detail::require_default_precision<Precision>();
    (detail::wait_unless_tile(rest), ...);
    return detail::map_with_rows<Op::TDIV>(dst, src0, src1);
}

template <typename Dst, typename Src0, typename Src1, typename... Rest>
PTO_INST RecordEvent TROWEXPANDMAX(Dst& dst, Src0& src0, Src1& src1, Rest&... rest) {
    (detail::wait_unless_tile(rest), ...);
    return detail::map_with_rows<Op::TMAX>(dst, src0, src1);
}

template <typename Dst, typename Src0, typename Src1, typename... Rest>
PTO_INST RecordEvent TROWEXPANDMIN(Dst& dst, Src0& src0, Src1& src1, Rest&... rest) {
    (detail::wait_unless_tile(rest), ...);
    return detail::map_with_rows<Op::TMIN>(dst, src0, src1);
}

}  // namespace pto
