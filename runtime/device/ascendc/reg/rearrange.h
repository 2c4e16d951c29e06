// Filling registers and moving their lanes about.
#pragma once

#include <ascendc/reg/registers.h>

namespace AscendC::Reg {

enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };

template <typename = DefaultType, typename Scalar, typename R>
__simd_callee__ inline void Duplicate(R& dst, Scalar scalar) {
    vbr(dst, scalar);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename Scalar, typename R,
          std::enable_if_t<!std::is_same_v<Scalar, R>, int> = 0>
__simd_callee__ inline void Duplicate(R& dst, Scalar scalar, MaskReg mask) {
    vdup(dst, scalar, mask, detail::kMode<Merge>);
}

// Of the first or the last lane.
template <typename = DefaultType, HighLowPart End = HighLowPart::LOWEST, MaskMergeMode Merge = MaskMergeMode::ZEROING,
          typename R>
__simd_callee__ inline void Duplicate(R& dst, R& src, MaskReg mask) {
    vdup(dst, src, mask, detail::kOption<Pos, End>, detail::kMode<Merge>);
}

template <typename = DefaultType, IndexOrder Direction = IndexOrder::INCREASE_ORDER, typename Scalar, typename R>
__simd_callee__ inline void Arange(R& dst, Scalar least) {
    vci(dst, static_cast<typename R::ActualT>(least), detail::kOption<Order, Direction>);
}

template <typename = DefaultType, typename R>
__simd_callee__ inline void Move(R& dst, R& src) {
    vmov(dst, src);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::MERGING, typename R>
__simd_callee__ inline void Move(R& dst, R& src, MaskReg mask) {
    static_assert(Merge == MaskMergeMode::MERGING, "a masked Move can only merge");
    vmov(dst, src, mask);
}

template <typename = DefaultType, typename = DefaultType, HighLowPart Half = HighLowPart::LOWEST, typename Narrow,
          typename Wide>
__simd_callee__ inline void Pack(Narrow& dst, Wide& src) {
    vpack(dst, src, detail::kOption<HiloPart, Half>);
}

template <typename = DefaultType, typename = DefaultType, HighLowPart Half = HighLowPart::LOWEST, typename Wide,
          typename Narrow>
__simd_callee__ inline void UnPack(Wide& dst, Narrow& src) {
    vunpack(dst, src, detail::kOption<HiloPart, Half>);
}

template <typename = DefaultType, typename R>
__simd_callee__ inline void Interleave(R& low, R& high, R& a, R& b) {
    vintlv(low, high, a, b);
}

template <typename = DefaultType, typename R>
__simd_callee__ inline void DeInterleave(R& even, R& odd, R& a, R& b) {
    vdintlv(even, odd, a, b);
}

template <typename = DefaultType, typename = DefaultType, typename R, typename Indices>
__simd_callee__ inline void Gather(R& dst, R& src, Indices& indices) {
    vselr(dst, src, indices);
}

}  // namespace AscendC::Reg
