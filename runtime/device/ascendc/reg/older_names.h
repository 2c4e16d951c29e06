// The names that earlier releases of Ascend C gave to calls on registers, which much published code uses.
#pragma once

#include <ascendc/reg/load_store.h>
#include <ascendc/reg/masks.h>
#include <ascendc/reg/reduce.h>

namespace AscendC::Reg {

// The first argument tells a load from a store. Without template arguments, the pointer gives the element type.

template <typename T = DefaultType, auto... Options, typename Element, typename... Rest>
__simd_callee__ inline void DataCopy(RegTensor<Element>& dst, Rest&&... rest) {
    if constexpr (std::is_same_v<T, DefaultType> && sizeof...(Options) == 0) {
        LoadAlign(dst, rest...);
    } else {
        LoadAlign<T, Options...>(dst, rest...);
    }
}

template <typename T = DefaultType, auto... Options, typename Element, typename... Rest>
__simd_callee__ inline void DataCopyUnAlign(RegTensor<Element>& dst, Rest&&... rest) {
    if constexpr (std::is_same_v<T, DefaultType> && sizeof...(Options) == 0) {
        LoadUnAlign(dst, rest...);
    } else {
        LoadUnAlign<T, Options...>(dst, rest...);
    }
}

template <typename T = DefaultType, auto... Options, typename... Rest>
__simd_callee__ inline void DataCopy(__ubuf__ T*& to, Rest&&... rest) {
    StoreAlign<T, Options...>(to, rest...);
}

// For a pointer that is constant or temporary, and so cannot be updated.
template <typename T = DefaultType, auto... Options, typename... Rest>
__simd_callee__ inline void DataCopy(__ubuf__ T* const& to, Rest&&... rest) {
    StoreAlign<T, Options...>(to, rest...);
}

template <typename T = DefaultType, PostLiteral Update = PostLiteral::POST_MODE_UPDATE, typename R>
__simd_callee__ inline void DataCopyUnAlign(__ubuf__ T*& to, R& src, UnalignReg& held, uint32_t count) {
    StoreUnAlign<T, Update>(to, src, held, count);
}

template <typename T>
__simd_callee__ inline void DataCopyUnAlignPre(UnalignReg& held, __ubuf__ T* from) {
    LoadUnAlignPre(held, from);
}

template <typename T, PostLiteral Update = PostLiteral::POST_MODE_UPDATE>
__simd_callee__ inline void DataCopyUnAlignPost(__ubuf__ T*& to, UnalignReg& held, int32_t offset) {
    StoreUnAlignPost<T, Update>(to, held, offset);
}

template <typename = DefaultType, typename T, typename = DefaultType, typename R, typename Indices>
__simd_callee__ inline void DataCopyGather(R& dst, __ubuf__ T* base, Indices& indices, MaskReg mask) {
    Gather(dst, base, indices, mask);
}

template <typename = DefaultType, CMPMODE How = CMPMODE::EQ, typename R, typename Scalar>
__simd_callee__ inline void CompareScalar(MaskReg& dst, R& a, Scalar scalar, MaskReg mask) {
    Compares<DefaultType, How>(dst, a, scalar, mask);
}

template <typename = DefaultType, typename Result, typename R>
__simd_callee__ inline void ReduceSum(Result& dst, R src, MaskReg mask) {
    Reduce<ReduceType::SUM>(dst, src, mask);
}

template <typename = DefaultType, typename Result, typename R>
__simd_callee__ inline void ReduceMax(Result& dst, R src, MaskReg mask) {
    Reduce<ReduceType::MAX>(dst, src, mask);
}

template <typename = DefaultType, typename Result, typename R>
__simd_callee__ inline void ReduceMin(Result& dst, R src, MaskReg mask) {
    Reduce<ReduceType::MIN>(dst, src, mask);
}

template <typename = DefaultType, typename Result, typename R>
__simd_callee__ inline void ReduceSumWithDataBlock(Result& dst, R src, MaskReg mask) {
    ReduceDataBlock<ReduceType::SUM>(dst, src, mask);
}

template <typename = DefaultType, typename Result, typename R>
__simd_callee__ inline void ReduceMaxWithDataBlock(Result& dst, R src, MaskReg mask) {
    ReduceDataBlock<ReduceType::MAX>(dst, src, mask);
}

template <typename = DefaultType, typename Result, typename R>
__simd_callee__ inline void ReduceMinWithDataBlock(Result& dst, R src, MaskReg mask) {
    ReduceDataBlock<ReduceType::MIN>(dst, src, mask);
}

}  // namespace AscendC::Reg
