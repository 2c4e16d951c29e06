// The vector function behind every operation that computes each element of a tile on its own.
#pragma once

#include <pto/base/event.h>
#include <pto/base/registers.h>
#include <pto/base/tile.h>

namespace pto::detail {

// Which element types an operation has instructions for.
template <Op Code, typename T>
AICORE constexpr bool supports() {
    constexpr bool kHalfOrFloat = kIsOneOf<T, half, float>;
    constexpr bool kWideInteger = kIsInteger<T> && sizeof(T) > 1;
    switch (Code) {
        case Op::TMOV_V2V: return sizeof(T) <= 4 && !kIsFp4<T>;
        case Op::TADD:
        case Op::TSUB:
        case Op::TMAX:
        case Op::TMIN:
        case Op::TAND: return kIsFloat<T> || kIsInteger<T>;
        case Op::TMUL: return kIsFloat<T> || kWideInteger;
        case Op::TDIV: return kHalfOrFloat || kWideInteger;
        case Op::TOR:
        case Op::TXOR:
        case Op::TNOT: return kIsInteger<T>;
        case Op::TABS:
        case Op::TNEG: return kHalfOrFloat || (kIsInteger<T> && std::is_signed_v<T>);
        case Op::TRELU: return kHalfOrFloat || std::is_same_v<T, int32_t>;
        default: return kHalfOrFloat;
    }
}

template <Op Code, typename T>
PTO_INTERNAL void apply(RegTensor<T>& result, RegTensor<T>& a, RegTensor<T>& b, MaskReg& active) {
    if constexpr (Code == Op::TMOV_V2V) result = a;
    if constexpr (Code == Op::TADD) vadd(result, a, b, active, MODE_ZEROING);
    if constexpr (Code == Op::TSUB) vsub(result, a, b, active, MODE_ZEROING);
    if constexpr (Code == Op::TMUL) vmul(result, a, b, active, MODE_ZEROING);
    if constexpr (Code == Op::TDIV) vdiv(result, a, b, active, MODE_ZEROING);
    if constexpr (Code == Op::TMAX) vmax(result, a, b, active, MODE_ZEROING);
    if constexpr (Code == Op::TMIN) vmin(result, a, b, active, MODE_ZEROING);
    if constexpr (Code == Op::TAND) vand(as<Bits<T>>(result), as<Bits<T>>(a), as<Bits<T>>(b), active, MODE_ZEROING);
    if constexpr (Code == Op::TOR) vor(result, a, b, active, MODE_ZEROING);
    if constexpr (Code == Op::TXOR) vxor(result, a, b, active, MODE_ZEROING);
    if constexpr (Code == Op::TABS) vabs(result, a, active, MODE_ZEROING);
    if constexpr (Code == Op::TNEG) vneg(result, a, active, MODE_ZEROING);
    if constexpr (Code == Op::TNOT) vnot(result, a, active, MODE_ZEROING);
    if constexpr (Code == Op::TRELU) vrelu(result, a, active, MODE_ZEROING);
    if constexpr (Code == Op::TEXP) vexp(result, a, active, MODE_ZEROING);
    if constexpr (Code == Op::TLOG) vln(result, a, active, MODE_ZEROING);
    if constexpr (Code == Op::TSQRT) vsqrt(result, a, active, MODE_ZEROING);
    if constexpr (Code == Op::TRSQRT) {  // a / sqrt(b)
        vsqrt(result, b, active, MODE_ZEROING);
        vdiv(result, a, result, active, MODE_ZEROING);
    }
}

// An operand refills its register once, for each row, or for each step along a row. This one never does.
template <typename T>
struct NoOperand {
    using Element = T;

    // Whether rows of this many elements follow each other with no gap, so that they can be treated as one.
    AICORE static constexpr bool joins_rows(uint32_t /*cols*/) { return true; }

    PTO_INTERNAL void start(RegTensor<T>& /*value*/) const {}
    PTO_INTERNAL void start_row(RegTensor<T>& /*value*/, uint32_t /*row*/) const {}
    PTO_INTERNAL void step(RegTensor<T>& /*value*/, uint32_t /*row*/, uint32_t /*col*/) const {}
};

template <typename T>
struct ScalarOperand : NoOperand<T> {
    T scalar;

    PTO_INTERNAL void start(RegTensor<T>& value) const { vbr(value, scalar); }
};

template <typename TileData, typename T = typename TileData::DType>
struct TileOperand : NoOperand<T> {
    static_assert(kIsNd<TileData>, "element-wise operations need row-major tiles without fractals");

    __ubuf__ T* data;

    AICORE static constexpr bool joins_rows(uint32_t cols) { return cols == TileData::Cols; }

    PTO_INTERNAL void step(RegTensor<T>& value, uint32_t row, uint32_t col) const {
        vlds(value, data, row * TileData::Cols + col, NORM);
    }
};

// The first element of each row, or with `WholeBlock` its first 32 bytes, repeated along the row.
template <typename TileData, bool WholeBlock, typename T = typename TileData::DType>
struct RowOperand : NoOperand<T> {
    static_assert(!TileData::isBoxedLayout, "the tile of per-row values must have no fractals");

    __ubuf__ T* data;

    AICORE static constexpr bool joins_rows(uint32_t /*cols*/) { return false; }

    PTO_INTERNAL void start_row(RegTensor<T>& value, uint32_t row) const {
        if constexpr (WholeBlock) {
            vlds(value, data, row * TileData::RowStride, BLK);
        } else {
            vlds(value, data, row * TileData::RowStride, kBroadcast<T>);
        }
    }
};

template <typename T>
PTO_INTERNAL ScalarOperand<T> constant(T scalar) {
    return {{}, scalar};
}

template <typename TileData>
PTO_INTERNAL TileOperand<TileData> elements(const TileData& tile) {
    return {{}, tile.data()};
}

template <bool WholeBlock, typename TileData>
PTO_INTERNAL RowOperand<TileData, WholeBlock> per_row(const TileData& tile) {
    return {{}, tile.data()};
}

// dst = a `Code` b, over dst's valid region.
template <Op Code, typename Dst, typename A, typename B = NoOperand<typename Dst::DType>>
PTO_INTERNAL RecordEvent map(Dst& dst, A a, B b = {}) {
    using T = typename Dst::DType;
    static_assert(kIsNd<Dst>, "element-wise operations need row-major tiles without fractals");
    static_assert(std::is_same_v<typename A::Element, T> && std::is_same_v<typename B::Element, T>,
                  "the operands and the result must have one element type; TCVT converts");
    static_assert(supports<Code, T>(), "this operation has no form for this element type; docs/pto.md lists them");

    const uint32_t valid_cols = dst.GetValidCol();
    const bool joined = valid_cols == Dst::Cols && A::joins_rows(valid_cols) && B::joins_rows(valid_cols);
    const uint16_t rows = joined ? 1 : dst.GetValidRow();
    const uint32_t cols = joined ? dst.GetValidRow() * valid_cols : valid_cols;
    const uint16_t steps = CeilDivision(cols, kLanes<T>);
    __ubuf__ T* to = dst.data();
    __VEC_SCOPE__ {
        RegTensor<T> left, right, result;
        a.start(left);
        b.start(right);
        for (uint16_t row = 0; row < rows; ++row) {
            a.start_row(left, row);
            b.start_row(right, row);
            uint32_t remaining = cols;
            for (uint16_t step = 0; step < steps; ++step) {
                const uint32_t col = step * kLanes<T>;
                MaskReg active = CreatePredicate<T>(remaining);
                a.step(left, row, col);
                b.step(right, row, col);
                apply<Code>(result, left, right, active);
                vsts(result, to, row * Dst::Cols + col, kStoreLanes<T>, active);
            }
        }
    }
    return {};
}

template <auto Precision>
AICORE constexpr void require_default_precision() {
    static_assert(Precision == decltype(Precision)::DEFAULT, "the bundled PTO has no HIGH_PRECISION algorithms");
}

}  // namespace pto::detail
