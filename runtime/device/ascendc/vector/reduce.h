// Reductions of a whole tensor to one value.
#pragma once

#include <ascendc/vector/reduce_repeats.h>
#include <ascendc/vector/walk.h>

namespace AscendC {
namespace detail {

// Adds the registers lane by lane, and then the lanes.
template <typename Walk, typename T>
__simd_vf__ inline void sum_lanes_last(Walk walk, Strided<T> src, __ubuf__ T* to) {
    Reg::MaskReg all = Reg::CreateMask<T>();
    Reg::RegTensor<T> sums;
    Reg::Duplicate(sums, 0);
    for_each_step(walk, src, [&](uint32_t, auto& value, Reg::MaskReg active) {
        Reg::Add<T, Reg::MaskMergeMode::MERGING>(sums, sums, value, active);
    });
    Reg::Reduce<ReduceType::SUM>(sums, sums, all);
    store_first(to, sums, all);
}

// Writes one sum for each step. `to` may be the source, because the stores stay behind the loads.
template <typename Walk, typename T>
__simd_vf__ inline void sum_each_step(Walk walk, Strided<T> src, __ubuf__ T* to) {
    Reg::UnalignReg held;
    for_each_step(walk, src, [&](uint32_t, auto& value, Reg::MaskReg active) {
        Reg::Reduce<ReduceType::SUM>(value, value, active);
        Reg::StoreUnAlign(to, value, held, 1);
    });
    Reg::StoreUnAlignPost(to, held, 0);
}

// The order of the additions is the one that Ascend C documents for this chip.
template <typename Walk, typename T>
__aicore__ inline void sum(Walk walk, Strided<T> src, __ubuf__ T* to, const LocalTensor<T>& scratch) {
    static_assert(SupportType<T, half, float, int32_t, uint32_t>(), "ReduceSum takes half, float or 32-bit integers");
    constexpr uint32_t kFewRegisters = 4;
    if (walk.steps() <= (walk.counts() ? kFewRegisters : 1)) return sum_lanes_last(walk, src, to);

    const Strided<T> partial{in_ub(scratch)};
    sum_each_step(walk, src, partial.first);
    uint32_t count = walk.steps();
    for (; count > kLanes<T>; count = divide_up(count, kLanes<T>)) {
        sum_each_step(CountWalk<T>(count), partial, partial.first);
    }
    sum_lanes_last(CountWalk<T>(count), partial, to);
}

// A second pass, for the first element that has the bits of lane 0 of `extreme` or is NaN, since NaN always wins.
template <typename Walk, typename T>
__simd_callee__ inline void store_index(Walk walk, Strided<T> src, Reg::RegTensor<T> extreme, __ubuf__ T* to) {
    using Index = Unsigned<sizeof(T)>;
    Reg::MaskReg all = Reg::CreateMask<T>();
    Reg::RegTensor<Index> first, index;
    Reg::Duplicate(extreme, extreme, all);
    Reg::Duplicate(first, -1);
    for_each_step(walk, src, [&](uint32_t step, auto& value, Reg::MaskReg active) {
        Reg::MaskReg found, is_nan;
        Reg::Compare<Index, CMPMODE::EQ>(found, as<Index>(value), as<Index>(extreme), active);
        Reg::Compare<T, CMPMODE::NE>(is_nan, value, value, active);
        Reg::Or(found, found, is_nan, active);
        Reg::Arange(as<std::make_signed_t<Index>>(index), step * kLanes<T>);
        Reg::Min<Index, Reg::MaskMergeMode::MERGING>(first, first, index, found);
    });
    Reg::Reduce<ReduceType::MIN>(first, first, all);
    store_first(to, first, all);
}

template <ReduceType Type, typename Walk, typename T>
__simd_vf__ inline void find_extreme(Walk walk, Strided<T> src, __ubuf__ T* to, bool with_index) {
    Reg::MaskReg all = Reg::CreateMask<T>();
    Reg::RegTensor<T> best;
    // Reducing no lanes gives the value that loses to all others.
    Reg::Duplicate(best, 0);
    Reg::Reduce<Type>(best, best, Reg::CreateMask<T, Reg::MaskPattern::ALLF>());
    Reg::Duplicate(best, best, all);
    for_each_step(walk, src, [&](uint32_t, auto& value, Reg::MaskReg active) {
        if constexpr (Type == ReduceType::MAX) Reg::Max<T, Reg::MaskMergeMode::MERGING>(best, best, value, active);
        if constexpr (Type == ReduceType::MIN) Reg::Min<T, Reg::MaskMergeMode::MERGING>(best, best, value, active);
    });
    Reg::Reduce<Type>(best, best, all);
    if (with_index) store_index(walk, src, best, to + 1);
    store_first(to, best, all);
}

template <ReduceType Type, typename T, typename Repeats>
__aicore__ inline void reduce(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
                              Extent extent, Repeats repeats, int32_t repeat_stride, bool with_index) {
    if ASCEND_IS_AIV {
        const auto walk = walk_of<T, true>(extent, repeats);
        const Strided<T> from = strided(src, DEFAULT_BLK_STRIDE, repeat_stride);
        if constexpr (Type == ReduceType::SUM) {
            sum(walk, from, in_ub(dst), scratch);
        } else {
            find_extreme<Type>(walk, from, in_ub(dst), with_index);
        }
    }
}

}  // namespace detail

// `scratch` needs an element for each 256 bytes of the source, and may be the source.
template <typename T, bool = true, typename Repeats = detail::CountForm>
__aicore__ inline void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
                                 detail::Extent extent, Repeats repeats = {},
                                 int32_t repeat_stride = DEFAULT_REPEAT_STRIDE) {
    detail::reduce<ReduceType::SUM>(dst, src, scratch, extent, repeats, repeat_stride, false);
}

// These leave `scratch` alone. The index follows the value, as an unsigned integer of the same width.

template <typename T>
__aicore__ inline void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
                                 int32_t count, bool with_index = false) {
    detail::reduce<ReduceType::MAX>(dst, src, scratch, count, detail::CountForm{}, 0, with_index);
}

template <typename T>
__aicore__ inline void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
                                 detail::Extent mask, int32_t repeats, int32_t repeat_stride, bool with_index = false) {
    detail::reduce<ReduceType::MAX>(dst, src, scratch, mask, repeats, repeat_stride, with_index);
}

template <typename T>
__aicore__ inline void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
                                 int32_t count, bool with_index = false) {
    detail::reduce<ReduceType::MIN>(dst, src, scratch, count, detail::CountForm{}, 0, with_index);
}

template <typename T>
__aicore__ inline void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
                                 detail::Extent mask, int32_t repeats, int32_t repeat_stride, bool with_index = false) {
    detail::reduce<ReduceType::MIN>(dst, src, scratch, mask, repeats, repeat_stride, with_index);
}

}  // namespace AscendC
