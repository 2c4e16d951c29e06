// Calls that multiply and add with one rounding, and take their result as an operand too.
#pragma once

#include <ascendc/vector/map.h>

namespace AscendC {
namespace detail {

// `compute` finds the old result in its first argument.
template <bool SetMask, typename T, typename Repeats, typename Compute, typename... Sources>
__aicore__ inline void update(const LocalTensor<T>& dst, uint32_t block_stride, uint32_t repeat_stride, Extent extent,
                              Repeats repeats, Compute compute, Sources... sources) {
    const auto from_old = [compute](auto& result, auto& old, auto&... operands) {
        compute(old, operands...);
        result = old;
    };
    map<T, SetMask>(extent, repeats, from_old, strided(dst, block_stride, repeat_stride),
                    Elements<T>(dst, block_stride, repeat_stride), sources...);
}

template <bool SetMask, typename T, typename Repeats, typename Compute>
__aicore__ inline void update_with_two(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                                       Extent extent, Repeats repeats, const BinaryRepeatParams& strides,
                                       Compute compute) {
    if ASCEND_IS_AIV {
        update<SetMask>(dst, strides.dstBlkStride, strides.dstRepStride, extent, repeats, compute,
                        Elements<T>(a, strides.src0BlkStride, strides.src0RepStride),
                        Elements<T>(b, strides.src1BlkStride, strides.src1RepStride));
    }
}

}  // namespace detail

// dst = a * b + dst
template <typename T, typename U, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b,
                                 detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    static_assert(std::is_same_v<T, U>, "the bundled MulAddDst takes tensors of one type");
    detail::update_with_two<SetMask>(dst, a, b, extent, repeats, strides,
                                     [](auto&... operands) { Reg::MulAddDst(operands...); });
}

// dst = a * dst + b
template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                                   detail::Extent extent, Repeats repeats = {},
                                   const BinaryRepeatParams& strides = {}) {
    detail::update_with_two<SetMask>(dst, a, b, extent, repeats, strides,
                                     [](auto&... operands) { Reg::MulDstAdd(operands...); });
}

// dst = src * scalar + dst
template <typename T, typename U, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar,
                            detail::Extent extent, Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    static_assert(std::is_same_v<T, U>, "the bundled Axpy takes tensors of one type");
    if ASCEND_IS_AIV {
        detail::update<SetMask>(
            dst, strides.dstBlkStride, strides.dstRepStride, extent, repeats,
            [scalar](auto& sum, auto& x, auto& active) { Reg::Axpy(sum, x, scalar, active); },
            detail::Elements<T>(src, strides.srcBlkStride, strides.srcRepStride));
    }
}

}  // namespace AscendC
