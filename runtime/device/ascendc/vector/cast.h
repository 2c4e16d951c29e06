// Conversion of tensors between element types, and rounding to whole numbers.
#pragma once

#include <ascendc/vector/map.h>

namespace AscendC {
namespace detail {

template <RoundMode Round, typename To, typename From>
__simd_callee__ inline void cast_lanes(Reg::RegTensor<To>& dst, Reg::RegTensor<From>& src, Reg::MaskReg active) {
    if constexpr (std::is_same_v<To, float> && std::is_same_v<From, float>) {
        Reg::Truncate<float, Round>(dst, src, active);
    } else {
        convert<Round>(dst, src, active);
    }
}

// The compiler gives each core its own.
inline float dequantization_scale = 1;

}  // namespace detail

__aicore__ inline void SetDeqScale(half scale) { detail::dequantization_scale = scale; }

// This pair multiplies by the scale of SetDeqScale, and always rounds to nearest even.
template <typename To = half, typename From = int32_t, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Cast(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src, RoundMode /*mode*/,
                            detail::Extent extent, Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    const float scale = detail::dequantization_scale;
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [scale](auto& result, auto& sums, auto& active) {
        Reg::RegTensor<float> scaled;
        detail::convert<RoundMode::CAST_RINT>(scaled, sums, active);
        Reg::Muls(scaled, scaled, scale, active);
        detail::convert<RoundMode::CAST_RINT>(result, scaled, active);
    });
}

// A mask counts lanes of the wider type. A rounding that the pair lacks is an error when the instruction runs.
template <typename To, typename From, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode,
                            detail::Extent extent, Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [mode](auto&... operands) {
        switch (mode) {
            case RoundMode::CAST_RINT: return detail::cast_lanes<RoundMode::CAST_RINT>(operands...);
            case RoundMode::CAST_FLOOR: return detail::cast_lanes<RoundMode::CAST_FLOOR>(operands...);
            case RoundMode::CAST_CEIL: return detail::cast_lanes<RoundMode::CAST_CEIL>(operands...);
            case RoundMode::CAST_ROUND: return detail::cast_lanes<RoundMode::CAST_ROUND>(operands...);
            case RoundMode::CAST_TRUNC: return detail::cast_lanes<RoundMode::CAST_TRUNC>(operands...);
            case RoundMode::CAST_ODD: return detail::cast_lanes<RoundMode::CAST_ODD>(operands...);
            case RoundMode::CAST_HYBRID: return detail::cast_lanes<RoundMode::CAST_HYBRID>(operands...);
            default: return detail::cast_lanes<RoundMode::CAST_NONE>(operands...);
        }
    });
}

template <typename T, RoundMode Round>
__aicore__ inline void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    detail::unary<true>(dst, src, count, detail::CountForm{}, {},
                        [](auto&... operands) { Reg::Truncate<T, Round>(operands...); });
}

}  // namespace AscendC
