// Sums, maxima and minima across the lanes of a register.
#pragma once

#include <ascendc/reg/masks.h>
#include <ascendc/reg/registers.h>

namespace AscendC {

enum class ReduceType { SUM, MAX, MIN };

namespace Reg {

using AscendC::ReduceType;
enum class PairReduce { SUM };

// The result is in lane 0. Lane 1 has the index of a maximum or minimum.
template <ReduceType Type = ReduceType::SUM, typename = DefaultType, typename = DefaultType,
          MaskMergeMode Merge = MaskMergeMode::ZEROING, typename Result, typename R>
__simd_callee__ inline void Reduce(Result& dst, R src, MaskReg mask) {
    if constexpr (Type == ReduceType::SUM) vcadd(dst, src, mask, detail::kMode<Merge>);
    if constexpr (Type == ReduceType::MAX) vcmax(dst, src, mask, detail::kMode<Merge>);
    if constexpr (Type == ReduceType::MIN) vcmin(dst, src, mask, detail::kMode<Merge>);
}

// One result for each 32 bytes, in lanes 0 to 7.
template <ReduceType Type = ReduceType::SUM, typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING,
          typename Result, typename R>
__simd_callee__ inline void ReduceDataBlock(Result& dst, R src, MaskReg mask) {
    if constexpr (Type == ReduceType::SUM) vcgadd(dst, src, mask, detail::kMode<Merge>);
    if constexpr (Type == ReduceType::MAX) vcgmax(dst, src, mask, detail::kMode<Merge>);
    if constexpr (Type == ReduceType::MIN) vcgmin(dst, src, mask, detail::kMode<Merge>);
}

// The sums of neighbours, in the lower half. The chip has one instruction for this, which davsim lacks.
template <PairReduce = PairReduce::SUM, typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING,
          typename R>
__simd_callee__ inline void PairReduceElem(R& dst, R src, MaskReg mask) {
    static_assert(Merge != MaskMergeMode::MERGING, "reductions cannot merge");
    R zeros, even, odd;
    vbr(zeros, 0);
    vsel(src, src, zeros, mask);
    vdintlv(even, odd, src, zeros);
    vadd(dst, even, odd, CreateMask<typename R::ActualT>(), MODE_ZEROING);
}

}  // namespace Reg
}  // namespace AscendC
