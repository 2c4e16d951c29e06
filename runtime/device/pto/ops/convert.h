// TCVT: conversion between element types, and rounding of floats to whole numbers.
#pragma once

#include <pto/base/event.h>
#include <pto/base/registers.h>
#include <pto/base/tile.h>

namespace pto {
namespace detail {

template <typename T>
inline constexpr bool kIsFp8 = kIsOneOf<T, float8_e4m3_t, float8_e5m2_t>;

// What vcvt can do from one type to another, and which options it then takes.
template <typename To, typename From>
struct Conversion {
    template <typename Source, typename... Targets>
    static constexpr bool kIs = std::is_same_v<From, Source> && kIsOneOf<To, Targets...>;

    static constexpr bool kExists =
        kIs<float, float, half, bfloat16_t, int32_t, int16_t, float8_e4m3_t, float8_e5m2_t, hifloat8_t> ||
        kIs<half, float, bfloat16_t, int32_t, int16_t, int8_t, uint8_t, hifloat8_t> ||
        kIs<bfloat16_t, float, half, int32_t, float4_e2m1x2_t, float4_e1m2x2_t> ||
        kIs<int32_t, float, int16_t, uint16_t, uint8_t> || kIs<uint32_t, int16_t, uint16_t, uint8_t> ||
        kIs<int16_t, float, half, int32_t, uint32_t, uint8_t> || kIs<int8_t, half, int32_t, int16_t> ||
        kIs<uint8_t, half, uint16_t> || kIs<float8_e4m3_t, float> || kIs<float8_e5m2_t, float> ||
        kIs<hifloat8_t, float> || kIs<float4_e2m1x2_t, bfloat16_t> || kIs<float4_e1m2x2_t, bfloat16_t>;

    static constexpr bool kWidens = sizeof(To) > sizeof(From);
    static constexpr bool kRounds =
        kIsFloat<From> ? !kWidens || kIsInteger<To> : kIsFloat<To> && sizeof(To) == sizeof(From);
    static constexpr bool kCanOverflow =
        kIs<bfloat16_t, int32_t> ||
        (!kWidens && !kIsFp4<To> && !kIs<half, bfloat16_t> && (kIsFloat<From> || kIsInteger<To>));
    // These wrap unless told otherwise, as they do in PyTorch.
    static constexpr bool kWrapsByDefault =
        kIs<float, int16_t> || kIs<half, int16_t, int8_t, uint8_t> || kIs<int32_t, int16_t>;

    // The wider type sets the lanes, and the narrower one sits at the bottom of each. fp4 goes in pairs.
    using Wide = std::conditional_t<kWidens, To, From>;
    using Narrow = std::conditional_t<kWidens, From, To>;
    static constexpr int kRatio = kIsFp4<Narrow> ? 4 : kLanes<Narrow> / kLanes<Wide>;

    AICORE static constexpr auto load_distribution() {
        if constexpr (!kWidens) {
            return NORM;
        } else if constexpr (kRatio == 4) {
            return UNPK4_B8;
        } else {
            return by_width<From>(UNPK_B8, UNPK_B16, UNPK_B32);
        }
    }

    AICORE static constexpr auto store_distribution() {
        if constexpr (kWidens || kRatio == 1) {
            return kStoreLanes<To>;
        } else if constexpr (kRatio == 4) {
            return PK4_B32;
        } else {
            return by_width<To>(PK_B16, PK_B32, PK_B64);
        }
    }

    template <typename Rounding>
    PTO_INTERNAL static void apply(RegTensor<To>& to, RegTensor<From>& from, MaskReg& active, Rounding rounding) {
        if constexpr (std::is_same_v<To, From>) {
            vtrc(to, from, rounding, active);
        } else if constexpr (kRounds) {
            with_saturation(to, from, active, rounding);
        } else {
            with_saturation(to, from, active);
        }
    }

private:
    template <typename... Options>
    PTO_INTERNAL static void with_saturation(RegTensor<To>& to, RegTensor<From>& from, MaskReg& active,
                                             Options... options) {
        if constexpr (kCanOverflow) {
            with_part(to, from, active, options..., RS_ENABLE);
        } else {
            with_part(to, from, active, options...);
        }
    }

    template <typename... Options>
    PTO_INTERNAL static void with_part(RegTensor<To>& to, RegTensor<From>& from, MaskReg& active, Options... options) {
        if constexpr (kRatio == 1) vcvt(to, from, active, options...);
        if constexpr (kRatio == 2) vcvt(to, from, active, options..., PART_EVEN);
        if constexpr (kRatio == 4) vcvt(to, from, active, options..., PART_P0);
    }
};

template <typename Dst, typename Src, typename Rounding>
PTO_INTERNAL void convert_rows(Dst& dst, const Src& src, Rounding rounding) {
    using To = typename Dst::DType;
    using From = typename Src::DType;
    using Rule = Conversion<To, From>;
    constexpr uint32_t kStep = kLanes<typename Rule::Wide>;

    const uint32_t valid_cols = dst.GetValidCol();
    const bool joined = valid_cols == Dst::Cols && Dst::Cols == Src::Cols;
    const uint16_t rows = joined ? 1 : dst.GetValidRow();
    const uint32_t cols = joined ? dst.GetValidRow() * valid_cols : valid_cols;
    const uint16_t steps = CeilDivision(cols, kStep);
    __ubuf__ From* from = src.data();
    __ubuf__ To* to = dst.data();
    __VEC_SCOPE__ {
        RegTensor<From> value;
        RegTensor<To> result;
        for (uint16_t row = 0; row < rows; ++row) {
            uint32_t remaining = cols;
            for (uint16_t step = 0; step < steps; ++step) {
                MaskReg active = CreatePredicate<typename Rule::Wide>(remaining);
                vlds(value, from, (row * Src::Cols + step * kStep) / (kIsFp4<From> ? 2 : 1), Rule::load_distribution());
                Rule::apply(result, value, active, rounding);
                vsts(result, to, (row * Dst::Cols + step * kStep) / (kIsFp4<To> ? 2 : 1), Rule::store_distribution(),
                     active);
            }
        }
    }
}

// The rounding is part of the instruction, so each mode has a vector function of its own.
template <typename Dst, typename Src>
PTO_INTERNAL void convert_rounding(Dst& dst, const Src& src, RoundMode mode) {
    using To = typename Dst::DType;
    using Rule = Conversion<To, typename Src::DType>;
    if constexpr (!Rule::kRounds || kIsFp8<To>) {
        convert_rows(dst, src, ROUND_R);
    } else if constexpr (std::is_same_v<To, hifloat8_t>) {
        convert_rows(dst, src, ROUND_A);
    } else {
        switch (mode) {
            case RoundMode::CAST_NONE:
            case RoundMode::CAST_RINT: return convert_rows(dst, src, ROUND_R);
            case RoundMode::CAST_ROUND: return convert_rows(dst, src, ROUND_A);
            case RoundMode::CAST_FLOOR: return convert_rows(dst, src, ROUND_F);
            case RoundMode::CAST_CEIL: return convert_rows(dst, src, ROUND_C);
            case RoundMode::CAST_TRUNC: return convert_rows(dst, src, ROUND_Z);
            case RoundMode::CAST_ODD:
                if constexpr (Rule::template kIs<float, half>) return convert_rows(dst, src, ROUND_O);
                trap();  // only float to half rounds to odd
        }
    }
}

// With the first of these CTRL bits set, the other two decide whether conversions saturate.
inline constexpr uint64_t kCtrlRulesSaturation = uint64_t{1} << 60;
inline constexpr uint64_t kCtrlNoSaturation = uint64_t{1} << 59 | uint64_t{1} << 48;

}  // namespace detail

// Converts dst's valid region, and leaves CTRL as it was.
template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TCVT(Dst& dst, Src& src, RoundMode mode, SaturationMode saturation, Events&... events) {
    static_assert(detail::kIsNd<Dst> && detail::kIsNd<Src>, "TCVT needs row-major tiles without fractals");
    static_assert(detail::Conversion<typename Dst::DType, typename Src::DType>::kExists,
                  "TCVT has no conversion between these element types; docs/pto.md lists them");
    TSYNC(events...);
    const uint64_t ctrl = get_ctrl();
    set_ctrl((ctrl & ~detail::kCtrlNoSaturation) | detail::kCtrlRulesSaturation |
             (saturation == SaturationMode::ON ? 0 : detail::kCtrlNoSaturation));
    detail::convert_rounding(dst, src, mode);
    set_ctrl(ctrl);
    return {};
}

template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TCVT(Dst& dst, Src& src, RoundMode mode, Events&... events) {
    constexpr bool kWraps = detail::Conversion<typename Dst::DType, typename Src::DType>::kWrapsByDefault;
    return TCVT(dst, src, mode, kWraps ? SaturationMode::OFF : SaturationMode::ON, events...);
}

// No conversion needs the scratch tile on this chip.
template <typename Dst, typename Src, typename Tmp, detail::IfTile<Tmp> = 0, typename... Rest>
PTO_INST RecordEvent TCVT(Dst& dst, Src& src, Tmp& /*tmp*/, RoundMode mode, Rest&&... rest) {
    return TCVT(dst, src, mode, rest...);
}

}  // namespace pto
