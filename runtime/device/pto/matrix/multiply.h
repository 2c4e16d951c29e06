// TMATMUL and TGEMV in all their forms: products of a Left and a Right tile, on M.
#pragma once

#include <pto/matrix/tiles.h>

namespace pto {
namespace detail {

// What a product is added to: nothing, its own tile, or a Bias tile.
struct FromZero {};

template <typename C, typename A, typename B, bool Mx>
AICORE constexpr bool multiplies() {
    constexpr bool kFp8 = kIsOneOf<A, float8_e4m3_t, float8_e5m2_t> && kIsOneOf<B, float8_e4m3_t, float8_e5m2_t>;
    if (Mx) return std::is_same_v<C, float> && (kFp8 || (kIsFp4<A> && kIsFp4<B>));
    if (std::is_same_v<C, int32_t>) return std::is_same_v<A, int8_t> && std::is_same_v<B, int8_t>;
    return kFp8 || (std::is_same_v<A, B> && kIsOneOf<A, float, half, bfloat16_t, hifloat8_t>);
}

template <AccPhase Phase, bool Mx, typename Acc, typename Left, typename Right, typename Start>
PTO_INTERNAL RecordEvent multiply(Acc& c, Left& a, Right& b, const Start& start) {
    static_assert(kIsAccumulator<Acc> && Left::Loc == TileType::Left && kIsNz<Left> && Right::Loc == TileType::Right &&
                      kIsZn<Right>,
                  "a product needs a TileAcc of float or int32_t, a TileLeft and a TileRight");
    static_assert(multiplies<typename Acc::DType, typename Left::DType, typename Right::DType, Mx>(),
                  "the cube has no product of these element types");
    constexpr bool kFromZero = std::is_same_v<Start, FromZero>;
    constexpr bool kFromBias = kIsIn<Start, TileType::Bias>;

    const uint32_t m = a.GetValidRow(), k = a.GetValidCol(), n = b.GetValidCol();
    if (m > Acc::Rows || k > Right::Rows || n > Acc::Cols) trap();  // the three tiles do not fit each other
    auto address = (uint64_t)c.data();
    if constexpr (kFromBias) {
        static_assert(std::is_same_v<typename Start::DType, typename Acc::DType>, "a bias has the Acc tile's type");
        address |= (uint64_t)start.data() << 32;
    } else if constexpr (!kFromZero) {
        static_assert(std::is_same_v<Start, Acc>, "a product is added to its own Acc tile or to a Bias tile");
        if (start.data() != c.data()) trap();  // the cube accumulates only in place
    }

    const auto sum = (typename Acc::TileDType)address;
    constexpr auto kUnitFlag = static_cast<uint8_t>(Phase);
    constexpr bool kHasFractals = Left::Rows > 1;
    if constexpr (Mx) {
        mad_mx(sum, a.data(), b.data(), m, k, n, kUnitFlag, kHasFractals, kFromBias, kFromZero);
    } else {
        mad(sum, a.data(), b.data(), m, k, n, kUnitFlag, kHasFractals, kFromBias, kFromZero);
    }
    c.set_product_rows(round_up(m, FRACTAL_NZ_ROW));
    return {};
}

template <AccPhase Phase, typename Acc, typename Left, typename LeftScale, typename Right, typename RightScale,
          typename Start>
PTO_INTERNAL RecordEvent multiply_mx(Acc& c, Left& a, LeftScale& a_scale, Right& b, RightScale& b_scale,
                                     const Start& start) {
    static_assert(LeftScale::Loc == TileType::ScaleLeft && RightScale::Loc == TileType::ScaleRight,
                  "an MX product needs a TileLeftScale and a TileRightScale");
    if ((uint64_t)a_scale.data() != GetScaleAddr(a.data()) || (uint64_t)b_scale.data() != GetScaleAddr(b.data())) {
        trap();  // scales belong at GetScaleAddr of their operand
    }
    return multiply<Phase, true>(c, a, b, start);
}

}  // namespace detail

// M, K and N are a's valid rows and columns and b's valid columns.
template <AccPhase Phase = AccPhase::Unspecified, typename Acc, typename Left, typename Right, typename... Events>
PTO_INST RecordEvent TMATMUL(Acc& c, Left& a, Right& b, Events&... events) {
    TSYNC(events...);
    return detail::multiply<Phase, false>(c, a, b, detail::FromZero{});
}

template <AccPhase Phase = AccPhase::Unspecified, typename Acc, typename Left, typename Right, typename... Events>
PTO_INST RecordEvent TMATMUL_ACC(Acc& c, Acc& c_in, Left& a, Right& b, Events&... events) {
    TSYNC(events...);
    return detail::multiply<Phase, false>(c, a, b, c_in);
}

template <AccPhase Phase = AccPhase::Unspecified, typename Acc, typename Left, typename Right, typename... Events>
PTO_INST detail::RecordIf<Left::Loc != TileType::Acc> TMATMUL_ACC(Acc& c, Left& a, Right& b, Events&... events) {
    return TMATMUL_ACC<Phase>(c, c, a, b, events...);
}

template <AccPhase Phase = AccPhase::Unspecified, typename Acc, typename Left, typename Right, typename Bias,
          typename... Events>
PTO_INST RecordEvent TMATMUL_BIAS(Acc& c, Left& a, Right& b, Bias& bias, Events&... events) {
    static_assert(Bias::Loc == TileType::Bias, "TMATMUL_BIAS needs a Bias tile");
    TSYNC(events...);
    return detail::multiply<Phase, false>(c, a, b, bias);
}

// Each 32 elements along K are multiplied by their e8m0 scale.
template <AccPhase Phase = AccPhase::Unspecified, typename Acc, typename Left, typename LeftScale, typename Right,
          typename RightScale, typename... Events>
PTO_INST detail::RecordIf<true, Events...> TMATMUL_MX(Acc& c, Left& a, LeftScale& a_scale, Right& b,
                                                      RightScale& b_scale, Events&... events) {
    TSYNC(events...);
    return detail::multiply_mx<Phase>(c, a, a_scale, b, b_scale, detail::FromZero{});
}

template <AccPhase Phase = AccPhase::Unspecified, typename Acc, typename Left, typename LeftScale, typename Right,
          typename RightScale, typename... Events>
PTO_INST RecordEvent TMATMUL_MX(Acc& c, Acc& c_in, Left& a, LeftScale& a_scale, Right& b, RightScale& b_scale,
                                Events&... events) {
    TSYNC(events...);
    return detail::multiply_mx<Phase>(c, a, a_scale, b, b_scale, c_in);
}

template <AccPhase Phase = AccPhase::Unspecified, typename Acc, typename Left, typename LeftScale, typename Right,
          typename RightScale, typename Bias, typename... Events>
PTO_INST detail::RecordIf<detail::kIsIn<Bias, TileType::Bias>> TMATMUL_MX(Acc& c, Left& a, LeftScale& a_scale, Right& b,
                                                                          RightScale& b_scale, Bias& bias,
                                                                          Events&... events) {
    TSYNC(events...);
    return detail::multiply_mx<Phase>(c, a, a_scale, b, b_scale, bias);
}

// The shape of the Left tile tells the cube whether it holds a vector, so these are other names for the above.
template <AccPhase Phase = AccPhase::Unspecified, typename... Operands>
PTO_INST RecordEvent TGEMV(Operands&... operands) {
    return TMATMUL<Phase>(operands...);
}

template <AccPhase Phase = AccPhase::Unspecified, typename... Operands>
PTO_INST RecordEvent TGEMV_ACC(Operands&... operands) {
    return TMATMUL_ACC<Phase>(operands...);
}

template <AccPhase Phase = AccPhase::Unspecified, typename... Operands>
PTO_INST RecordEvent TGEMV_BIAS(Operands&... operands) {
    return TMATMUL_BIAS<Phase>(operands...);
}

template <AccPhase Phase = AccPhase::Unspecified, typename... Operands>
PTO_INST RecordEvent TGEMV_MX(Operands&... operands) {
    return TMATMUL_MX<Phase>(operands...);
}

}  // namespace pto
