// Conversion of registers between element types, and rounding to whole numbers.
#pragma once

#include <ascendc/reg/registers.h>

namespace AscendC {
namespace Reg {

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };

struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;
};

}  // namespace Reg

namespace detail {

inline constexpr Reg::CastTrait kDefaultCast{};

// A conversion leaves narrow elements in the lanes of the wider type, this many slots apart. fp4 goes in pairs.
template <typename T, typename Lane>
inline constexpr uint32_t kSlots = kIsFp4<T> && !kIsFp4<Lane> ? 4 : sizeof(Lane) / uint32_t{sizeof(T)};

template <typename A, typename B>
using Wider = std::conditional_t<(sizeof(A) > sizeof(B)), A, B>;

template <typename To, typename From>
struct Conversion {
    template <typename Source, typename... Targets>
    static constexpr bool kIs = std::is_same_v<From, Source> && SupportType<To, Targets...>();

    static constexpr bool kExists =
        kIs<float, half, bfloat16_t, int32_t, int16_t, float8_e4m3_t, float8_e5m2_t, hifloat8_t> ||
        kIs<half, float, bfloat16_t, int32_t, int16_t, int8_t, uint8_t, hifloat8_t> ||
        kIs<bfloat16_t, float, half, int32_t, float8_e8m0_t, float4_e2m1x2_t, float4_e1m2x2_t> ||
        kIs<float8_e4m3_t, float> || kIs<float8_e5m2_t, float> || kIs<hifloat8_t, float, half> ||
        kIs<float8_e8m0_t, bfloat16_t> || kIs<float4_e2m1x2_t, bfloat16_t> || kIs<float4_e1m2x2_t, bfloat16_t> ||
        kIs<int32_t, float, int16_t, uint16_t, uint8_t> || kIs<uint32_t, int16_t, uint16_t, uint8_t> ||
        kIs<int16_t, float, half, int32_t, uint32_t, uint8_t> || kIs<uint16_t, uint32_t, uint8_t> ||
        kIs<int8_t, half, int32_t, int16_t> || kIs<uint8_t, half, uint32_t, uint16_t>;

    static constexpr uint32_t kParts = kSlots<To, Wider<To, From>> * kSlots<From, Wider<To, From>>;
};

template <RoundMode Round>
__aicore__ constexpr auto rounding() {
    if constexpr (Round == RoundMode::CAST_RINT) return ROUND_R;
    if constexpr (Round == RoundMode::CAST_ROUND) return ROUND_A;
    if constexpr (Round == RoundMode::CAST_FLOOR) return ROUND_F;
    if constexpr (Round == RoundMode::CAST_CEIL) return ROUND_C;
    if constexpr (Round == RoundMode::CAST_TRUNC) return ROUND_Z;
    if constexpr (Round == RoundMode::CAST_ODD) return ROUND_O;
    if constexpr (Round == RoundMode::CAST_HYBRID) return ROUND_H;
    if constexpr (Round == RoundMode::CAST_NONE || Round == RoundMode::UNKNOWN) return kNoOption;
}

template <bool IsGiven, typename Enum, auto Choice>
inline constexpr std::conditional_t<IsGiven, davsim::Encoded<Enum, Choice>, decltype(kNoOption)> kOptionIf{};

template <RoundMode Round, Reg::RegLayout Layout = Reg::RegLayout::ZERO, Reg::SatMode Saturate = Reg::SatMode::SAT,
          Reg::MaskMergeMode Merge = Reg::MaskMergeMode::ZEROING, typename To, typename From>
__simd_callee__ inline void convert(Reg::RegTensor<To>& dst, Reg::RegTensor<From>& src, Reg::MaskReg mask) {
    using Rule = Conversion<To, From>;
    static_assert(Rule::kExists, "Cast has no conversion between these types; docs/ascend-c-vector.md lists them");
    static_assert(Rule::kParts != 2 || Layout <= Reg::RegLayout::ONE, "these types have only layouts ZERO and ONE");
    constexpr bool kHasPart = Rule::kParts > 1 && Layout != Reg::RegLayout::UNKNOWN;
    vcvt(dst, src, mask, rounding<Round>(), kOptionIf < Saturate != Reg::SatMode::UNKNOWN, RoundingSaturation,
         Saturate >, kOptionIf<kHasPart, std::conditional_t<Rule::kParts == 2, Part, Part_T>, Layout>, kMode<Merge>);
}

}  // namespace detail

namespace Reg {

template <typename = DefaultType, typename = DefaultType, const CastTrait& Trait = detail::kDefaultCast, typename To,
          typename From>
__simd_callee__ inline void Cast(To& dst, From& src, MaskReg mask) {
    detail::convert<Trait.roundMode, Trait.layoutMode, Trait.satMode, Trait.mrgMode>(dst, src, mask);
}

template <typename = DefaultType, RoundMode Round = RoundMode::CAST_NONE, MaskMergeMode Merge = MaskMergeMode::ZEROING,
          typename R>
__simd_callee__ inline void Truncate(R& dst, R& src, MaskReg mask) {
    vtrc(dst, src, detail::rounding<Round>(), mask, detail::kMode<Merge>);
}

}  // namespace Reg
}  // namespace AscendC
