// Calls that fill a tensor: with one value, with indices, with repeated elements or with a copy.
#pragma once

#include <ascendc/vector/map.h>

namespace AscendC {

struct BrcbRepeatParams {
    BrcbRepeatParams() = default;
    __aicore__ BrcbRepeatParams(uint16_t dst_block, uint16_t dst_repeat)
        : dstBlkStride(dst_block), dstRepStride(dst_repeat) {}

    uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
    uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
};

struct CopyRepeatParams {
    CopyRepeatParams() = default;
    __aicore__ CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat)
        : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}

    uint16_t dstStride = DEFAULT_BLK_STRIDE;
    uint16_t srcStride = DEFAULT_BLK_STRIDE;
    uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE;
    uint16_t srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

namespace detail {

template <typename T>
struct Indices : Source<T> {
    __aicore__ explicit Indices(T start_at) : first(start_at) {}

    template <typename Walk>
    __simd_callee__ void fetch(const Walk&, uint32_t step, Reg::MaskReg) {
        Reg::Arange(this->value, first + static_cast<T>(step * kLanes<T>));
    }

    T first;
};

}  // namespace detail

// `value` is a number, or a tensor that stands for its first element.
template <typename T, bool SetMask = true, typename Value, typename Repeats = detail::CountForm>
__aicore__ inline void Duplicate(const LocalTensor<T>& dst, const Value& value, detail::Extent extent,
                                 Repeats repeats = {}, uint16_t block_stride = DEFAULT_BLK_STRIDE,
                                 uint8_t repeat_stride = DEFAULT_REPEAT_STRIDE) {
    static_assert(!detail::kIsFp4<T>, "fill a tensor of fp4 through ReinterpretCast<uint8_t>()");
    if ASCEND_IS_AIV {
        detail::map<T, SetMask>(extent, repeats, detail::kCopyLanes, detail::strided(dst, block_stride, repeat_stride),
                                detail::uniform<T>(value));
    }
}

template <typename T, typename Repeats = detail::CountForm>
__aicore__ inline void CreateVecIndex(const LocalTensor<T>& dst, typename LocalTensor<T>::PrimType first,
                                      detail::Extent extent, Repeats repeats = {},
                                      uint16_t block_stride = DEFAULT_BLK_STRIDE,
                                      uint8_t repeat_stride = DEFAULT_REPEAT_STRIDE) {
    if ASCEND_IS_AIV {
        detail::map<T, true>(extent, repeats, detail::kCopyLanes, detail::strided(dst, block_stride, repeat_stride),
                             detail::Indices<T>(first));
    }
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                            Repeats repeats = {}, const CopyRepeatParams& strides = {}) {
    static_assert(!detail::kIsFp4<T>, "copy a tensor of fp4 through ReinterpretCast<uint8_t>()");
    if ASCEND_IS_AIV {
        detail::map<T, SetMask>(extent, repeats, detail::kCopyLanes,
                                detail::strided(dst, strides.dstStride, strides.dstRepeatSize),
                                detail::Elements<T>(src, strides.srcStride, strides.srcRepeatSize));
    }
}

// Each repeat takes the next eight elements, and fills a block with each.
template <typename T>
__aicore__ inline void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats,
                            const BrcbRepeatParams& strides) {
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "the bundled Brcb takes 16-bit or 32-bit elements");
    constexpr auto kSpread = sizeof(T) == 2 ? Reg::LoadDist::DIST_E2B_B16 : Reg::LoadDist::DIST_E2B_B32;
    if ASCEND_IS_AIV {
        const detail::Strided<T> to = detail::strided(dst, strides.dstBlkStride, strides.dstRepStride);
        __ubuf__ T* from = detail::in_ub(src);
        __VEC_SCOPE__ {
            Reg::MaskReg all = Reg::CreateMask<T>();
            for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
                Reg::RegTensor<T> blocks;
                Reg::LoadAlign<T, kSpread>(blocks, from + repeat * DEFAULT_BLK_NUM);
                detail::RepeatWalk<T>::store(to, blocks, repeat, all);
            }
        }
    }
}

}  // namespace AscendC
