// Reductions with results for each repeat: of the whole repeat, of each block, or of each pair of elements.
#pragma once

#include <ascendc/vector/walk.h>

namespace AscendC {

enum class ReduceOrder { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

namespace detail {

// Stores lane 0, as wide as the pointer's elements.
template <typename T, typename R>
__simd_callee__ inline void store_first(__ubuf__ T* to, R& value, Reg::MaskReg any) {
    using Reg::StoreDist;
    constexpr StoreDist kHow = sizeof(T) == 2 ? StoreDist::DIST_FIRST_ELEMENT_B16 : StoreDist::DIST_FIRST_ELEMENT_B32;
    Reg::StoreAlign<T, kHow>(to, value, any);
}

// Stores result number `slot` of a maximum or minimum. An index on its own always has 32 bits.
template <typename T>
__simd_callee__ inline void store_extreme(__ubuf__ T* to, uint32_t slot, Reg::RegTensor<T>& both, ReduceOrder order,
                                          Reg::MaskReg any) {
    if (order == ReduceOrder::ORDER_ONLY_VALUE) return store_first(to + slot, both, any);
    Reg::RegTensor<T> value, index;
    Reg::DeInterleave(value, index, both, both);
    if (order == ReduceOrder::ORDER_ONLY_INDEX) return store_first((__ubuf__ uint32_t*)to + slot, index, any);
    const uint32_t value_at = order == ReduceOrder::ORDER_INDEX_VALUE ? 1 : 0;
    store_first(to + 2 * slot + value_at, value, any);
    store_first(to + 2 * slot + 1 - value_at, index, any);
}

// Calls visit(step, value, active) for each step of a walk, inside a vector function.
template <typename Walk, typename T, typename Visit>
__simd_callee__ inline void for_each_step(Walk walk, Strided<T> src, Visit visit) {
    walk.start();
    for (uint32_t step = 0; step < walk.steps(); ++step) {
        Reg::MaskReg active = walk.next();
        Reg::RegTensor<T> value;
        walk.load(value, src, step, active);
        visit(step, value, active);
    }
}

// Calls reduce(dst's address, repeat, value, active) for each repeat.
template <bool SetMask, typename T, typename U, typename Reduce>
__aicore__ inline void reduce_repeats(const LocalTensor<T>& dst, const LocalTensor<U>& src, Extent mask,
                                      int32_t repeats, int32_t block_stride, int32_t repeat_stride, Reduce reduce) {
    if ASCEND_IS_AIV {
        const auto walk = walk_of<U, SetMask>(mask, repeats);
        const Strided<U> from = strided(src, block_stride, repeat_stride);
        __ubuf__ T* to = in_ub(dst);
        __VEC_SCOPE__ {
            for_each_step(walk, from, [&](auto&... step) { reduce(to, step...); });
        }
    }
}

}  // namespace detail

// In all of these, `dst_stride` counts in the results of one repeat.

template <ReduceType Type, typename T, typename U, bool SetMask = true>
__aicore__ inline void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, detail::Extent mask,
                                    int32_t repeats, int32_t dst_stride, int32_t block_stride, int32_t repeat_stride,
                                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    using Sum = std::conditional_t<std::is_same_v<U, int16_t>, int32_t,
                                   std::conditional_t<std::is_same_v<U, uint16_t>, uint32_t, U>>;
    static_assert(std::is_same_v<T, std::conditional_t<Type == ReduceType::SUM, Sum, U>>,
                  "results have the source's type, except that 16-bit integers have 32-bit sums");
    const auto reduce = [=](__ubuf__ T* to, uint32_t repeat, auto& value, Reg::MaskReg active) {
        Reg::RegTensor<T> result;
        Reg::Reduce<Type>(result, value, active);
        const ReduceOrder kept = Type == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order;
        detail::store_extreme(to, repeat * dst_stride, result, kept, active);
    };
    detail::reduce_repeats<SetMask>(dst, src, mask, repeats, block_stride, repeat_stride, reduce);
}

template <ReduceType Type, typename T, typename U, bool SetMask = true>
__aicore__ inline void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, detail::Extent mask,
                                       int32_t repeats, int32_t dst_stride, int32_t block_stride,
                                       int32_t repeat_stride) {
    static_assert(std::is_same_v<T, U> && SupportType<T, half, float>(), "block reductions take half or float");
    const auto reduce = [=](__ubuf__ T* to, uint32_t repeat, auto& value, Reg::MaskReg active) {
        Reg::ReduceDataBlock<Type>(value, value, active);
        Reg::Store(to + repeat * dst_stride * DEFAULT_BLK_NUM, value, DEFAULT_BLK_NUM);
    };
    detail::reduce_repeats<SetMask>(dst, src, mask, repeats, block_stride, repeat_stride, reduce);
}

template <ReduceType Type, typename T, typename U, bool SetMask = true>
__aicore__ inline void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, detail::Extent mask,
                                      int32_t repeats, int32_t dst_stride, int32_t block_stride,
                                      int32_t repeat_stride) {
    static_assert(Type == ReduceType::SUM && std::is_same_v<T, U> && SupportType<T, half, float>(),
                  "pairs can only be summed, in half or float");
    const auto reduce = [=](__ubuf__ T* to, uint32_t repeat, auto& value, Reg::MaskReg active) {
        Reg::PairReduceElem(value, value, active);
        Reg::StoreAlign(to + repeat * dst_stride * (detail::kLanes<T> / 2), value,
                        Reg::CreateMask<T, Reg::MaskPattern::H>());
    };
    detail::reduce_repeats<SetMask>(dst, src, mask, repeats, block_stride, repeat_stride, reduce);
}

// The names of earlier releases. Those for blocks and pairs take the repeats before the mask.

template <typename T, bool SetMask = true, typename... Rest>
__aicore__ inline void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, Rest... rest) {
    ReduceRepeat<ReduceType::SUM, T, T, SetMask>(dst, src, rest...);
}

template <typename T, bool SetMask = true, typename... Rest>
__aicore__ inline void WholeReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, Rest... rest) {
    ReduceRepeat<ReduceType::MAX, T, T, SetMask>(dst, src, rest...);
}

template <typename T, bool SetMask = true, typename... Rest>
__aicore__ inline void WholeReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, Rest... rest) {
    ReduceRepeat<ReduceType::MIN, T, T, SetMask>(dst, src, rest...);
}

template <typename T, bool SetMask = true, typename... Strides>
__aicore__ inline void BlockReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                                      detail::Extent mask, Strides... strides) {
    ReduceDataBlock<ReduceType::SUM, T, T, SetMask>(dst, src, mask, repeats, strides...);
}

template <typename T, bool SetMask = true, typename... Strides>
__aicore__ inline void BlockReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                                      detail::Extent mask, Strides... strides) {
    ReduceDataBlock<ReduceType::MAX, T, T, SetMask>(dst, src, mask, repeats, strides...);
}

template <typename T, bool SetMask = true, typename... Strides>
__aicore__ inline void BlockReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                                      detail::Extent mask, Strides... strides) {
    ReduceDataBlock<ReduceType::MIN, T, T, SetMask>(dst, src, mask, repeats, strides...);
}

template <typename T, bool SetMask = true, typename... Strides>
__aicore__ inline void PairReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                                     detail::Extent mask, Strides... strides) {
    ReducePairElem<ReduceType::SUM, T, T, SetMask>(dst, src, mask, repeats, strides...);
}

}  // namespace AscendC
