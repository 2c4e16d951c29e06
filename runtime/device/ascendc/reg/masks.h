// Making and combining masks, comparing and selecting.
#pragma once

#include <ascendc/reg/registers.h>

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

namespace Reg {

// Numbered like the intrinsics' patterns.
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };

template <typename T, MaskPattern Pattern = MaskPattern::ALL, const RegTrait& Trait = RegTraitNumOne>
__simd_callee__ inline MaskReg CreateMask() {
    static_assert(sizeof(T) <= 4 && Trait.REG_NUM == 1, "the bundled Ascend C has no masks for 64-bit lanes");
    if constexpr (sizeof(T) == 1) return pset_b8(detail::kOption<Pat, Pattern>);
    if constexpr (sizeof(T) == 2) return pset_b16(detail::kOption<Pat, Pattern>);
    if constexpr (sizeof(T) >= 4) return pset_b32(detail::kOption<Pat, Pattern>);
}

// Activates the first `count` lanes, and takes them off the count.
template <typename T, const RegTrait& Trait = RegTraitNumOne>
__simd_callee__ inline MaskReg UpdateMask(uint32_t& count) {
    static_assert(sizeof(T) <= 4 && Trait.REG_NUM == 1, "the bundled Ascend C has no masks for 64-bit lanes");
    if constexpr (sizeof(T) == 1) return plt_b8(count, POST_UPDATE);
    if constexpr (sizeof(T) == 2) return plt_b16(count, POST_UPDATE);
    if constexpr (sizeof(T) >= 4) return plt_b32(count, POST_UPDATE);
}

__simd_callee__ inline void And(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg mask) { pand(dst, a, b, mask); }
__simd_callee__ inline void Or(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg mask) { por(dst, a, b, mask); }
__simd_callee__ inline void Xor(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg mask) { pxor(dst, a, b, mask); }
__simd_callee__ inline void Not(MaskReg& dst, MaskReg& a, MaskReg mask) { pnot(dst, a, mask); }
__simd_callee__ inline void Select(MaskReg& dst, MaskReg& a, MaskReg& b, MaskReg mask) { psel(dst, a, b, mask); }
__simd_callee__ inline void Move(MaskReg& dst, MaskReg& a, MaskReg mask) { pmov(dst, a, mask); }
__simd_callee__ inline void Move(MaskReg& dst, MaskReg& a) { pmov(dst, a); }

template <HighLowPart Half = HighLowPart::LOWEST>
__simd_callee__ inline void Pack(MaskReg& dst, MaskReg& src) {
    ppack(dst, src, detail::kOption<HiloPart, Half>);
}

template <HighLowPart Half = HighLowPart::LOWEST>
__simd_callee__ inline void UnPack(MaskReg& dst, MaskReg& src) {
    punpack(dst, src, detail::kOption<HiloPart, Half>);
}

template <typename T>
__simd_callee__ inline void Interleave(MaskReg& low, MaskReg& high, MaskReg& a, MaskReg& b) {
    static_assert(sizeof(T) <= 4, "the bundled Ascend C has no masks for 64-bit lanes");
    if constexpr (sizeof(T) == 1) pintlv_b8(low, high, a, b);
    if constexpr (sizeof(T) == 2) pintlv_b16(low, high, a, b);
    if constexpr (sizeof(T) == 4) pintlv_b32(low, high, a, b);
}

template <typename T>
__simd_callee__ inline void DeInterleave(MaskReg& even, MaskReg& odd, MaskReg& a, MaskReg& b) {
    static_assert(sizeof(T) <= 4, "the bundled Ascend C has no masks for 64-bit lanes");
    if constexpr (sizeof(T) == 1) pdintlv_b8(even, odd, a, b);
    if constexpr (sizeof(T) == 2) pdintlv_b16(even, odd, a, b);
    if constexpr (sizeof(T) == 4) pdintlv_b32(even, odd, a, b);
}

template <typename = DefaultType, CMPMODE How = CMPMODE::EQ, typename R>
__simd_callee__ inline void Compare(MaskReg& dst, R& a, R& b, MaskReg mask) {
    if constexpr (How == CMPMODE::LT) vcmp_lt(dst, a, b, mask);
    if constexpr (How == CMPMODE::GT) vcmp_gt(dst, a, b, mask);
    if constexpr (How == CMPMODE::EQ) vcmp_eq(dst, a, b, mask);
    if constexpr (How == CMPMODE::LE) vcmp_le(dst, a, b, mask);
    if constexpr (How == CMPMODE::GE) vcmp_ge(dst, a, b, mask);
    if constexpr (How == CMPMODE::NE) vcmp_ne(dst, a, b, mask);
}

template <typename = DefaultType, CMPMODE How = CMPMODE::EQ, typename R, typename Scalar>
__simd_callee__ inline void Compares(MaskReg& dst, R& a, Scalar scalar, MaskReg mask) {
    const auto b = static_cast<typename R::ActualT>(scalar);
    if constexpr (How == CMPMODE::LT) vcmps_lt(dst, a, b, mask);
    if constexpr (How == CMPMODE::GT) vcmps_gt(dst, a, b, mask);
    if constexpr (How == CMPMODE::EQ) vcmps_eq(dst, a, b, mask);
    if constexpr (How == CMPMODE::LE) vcmps_le(dst, a, b, mask);
    if constexpr (How == CMPMODE::GE) vcmps_ge(dst, a, b, mask);
    if constexpr (How == CMPMODE::NE) vcmps_ne(dst, a, b, mask);
}

template <typename = DefaultType, typename R>
__simd_callee__ inline void Select(R& dst, R& if_set, R& if_clear, MaskReg mask) {
    vsel(dst, if_set, if_clear, mask);
}

}  // namespace Reg
}  // namespace AscendC
