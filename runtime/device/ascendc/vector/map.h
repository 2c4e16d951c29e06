// The vector function behind every call that computes each element on its own.
#pragma once

#include <ascendc/vector/walk.h>

namespace AscendC {

// Strides are in blocks of 32 bytes: between the blocks of one repeat, and from one repeat to the next.
struct UnaryRepeatParams {
    UnaryRepeatParams() = default;
    __aicore__ UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat)
        : dstBlkStride(dst_block), srcBlkStride(src_block), dstRepStride(dst_repeat), srcRepStride(src_repeat) {}

    uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
    uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
    uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
    uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
};

struct BinaryRepeatParams {
    BinaryRepeatParams() = default;
    __aicore__ BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat,
                                  uint8_t src0_repeat, uint8_t src1_repeat)
        : dstBlkStride(dst_block),
          src0BlkStride(src0_block),
          src1BlkStride(src1_block),
          dstRepStride(dst_repeat),
          src0RepStride(src0_repeat),
          src1RepStride(src1_repeat) {}

    uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
    uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
    uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
    uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
    uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
    uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
};

namespace detail {

template <typename T>
inline constexpr bool kIsLocalTensor = false;
template <typename T>
inline constexpr bool kIsLocalTensor<LocalTensor<T>> = true;

// A source fills its register once at the start, or at each step. This one does neither.
template <typename T>
struct Source {
    Reg::RegTensor<T> value;

    __simd_callee__ void start() {}
    template <typename Walk>
    __simd_callee__ void fetch(const Walk&, uint32_t /*step*/, Reg::MaskReg) {}
    template <typename U>
    __aicore__ bool rereads(const Strided<U>& /*dst*/) const {
        return false;
    }
};

template <typename T>
struct Elements : Source<T> {
    __aicore__ Elements(const LocalTensor<T>& tensor, uint32_t block_stride, uint32_t repeat_stride)
        : from(strided(tensor, block_stride, repeat_stride)) {}

    template <typename Walk>
    __simd_callee__ void fetch(const Walk& walk, uint32_t step, Reg::MaskReg active) {
        walk.load(this->value, from, step, active);
    }

    // The one overlap between repeats that Ascend C allows, by which a call accumulates.
    template <typename U>
    __aicore__ bool rereads(const Strided<U>& dst) const {
        return (uint64_t)from.first == (uint64_t)dst.first && (from.repeat_stride == 0 || dst.repeat_stride == 0);
    }

    Strided<T> from;
};

template <typename T>
struct Constant : Source<T> {
    __aicore__ explicit Constant(T number) : scalar(number) {}
    __simd_callee__ void start() { Reg::Duplicate(this->value, scalar); }

    T scalar;
};

template <typename T>
struct FirstElement : Source<T> {
    __aicore__ explicit FirstElement(const LocalTensor<T>& tensor) : from(in_ub(tensor)) {}
    __simd_callee__ void start() { Reg::LoadAlign<T, kBroadcastLoad<T>>(this->value, from); }

    __ubuf__ T* from;
};

// One value for all lanes: a number, or the first element of a tensor.
template <typename T, typename Scalar>
__aicore__ inline auto uniform(const Scalar& scalar) {
    if constexpr (kIsLocalTensor<Scalar>) {
        return FirstElement<T>(scalar);
    } else {
        return Constant<T>(static_cast<T>(scalar));
    }
}

// Not a fold, so that each source's load has frames of its own, by which the checks tell them apart.
template <typename Walk, typename First, typename... Rest>
__simd_callee__ inline void fetch_each(const Walk& walk, uint32_t step, Reg::MaskReg active, First& first,
                                       Rest&... rest) {
    first.fetch(walk, step, active);
    if constexpr (sizeof...(Rest) > 0) fetch_each(walk, step, active, rest...);
}

// Calls compute(result, sources..., active) at each step, and stores the active lanes of the result.
template <typename Lane, bool SetMask, typename Repeats, typename Compute, typename T, typename... Sources>
__aicore__ inline void map(Extent extent, Repeats repeats, Compute compute, Strided<T> dst, Sources... sources) {
    static_assert(sizeof(Lane) <= 4, "the bundled Ascend C has no vector calls on 64-bit elements");
    auto walk = walk_of<Lane, SetMask>(extent, static_cast<ByteOf<Repeats>>(repeats));
    const bool accumulates = walk.kHasStrides && (sources.rereads(dst) || ...);
    __VEC_SCOPE__ {
        walk.start();
        (sources.start(), ...);
        for (uint32_t step = 0; step < walk.steps(); ++step) {
            Reg::MaskReg active = walk.next();
            Reg::RegTensor<T> result;
            if constexpr (sizeof...(Sources) > 0) fetch_each(walk, step, active, sources...);
            compute(result, sources.value..., active);
            walk.store(dst, result, step, active);
            if (accumulates) Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
        }
    }
}

template <bool SetMask, typename To, typename From, typename Repeats, typename Compute>
__aicore__ inline void unary(const LocalTensor<To>& dst, const LocalTensor<From>& src, Extent extent, Repeats repeats,
                             const UnaryRepeatParams& strides, Compute compute) {
    if ASCEND_IS_AIV {
        map<Wider<To, From>, SetMask>(extent, repeats, compute,
                                      strided(dst, strides.dstBlkStride, strides.dstRepStride),
                                      Elements<From>(src, strides.srcBlkStride, strides.srcRepStride));
    }
}

template <bool SetMask, typename T, typename U, typename Repeats, typename Compute>
__aicore__ inline void binary(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<U>& b,
                              Extent extent, Repeats repeats, const BinaryRepeatParams& strides, Compute compute) {
    if ASCEND_IS_AIV {
        map<T, SetMask>(extent, repeats, compute, strided(dst, strides.dstBlkStride, strides.dstRepStride),
                        Elements<T>(a, strides.src0BlkStride, strides.src0RepStride),
                        Elements<U>(b, strides.src1BlkStride, strides.src1RepStride));
    }
}

inline constexpr auto kCopyLanes = [](auto& result, auto& src, Reg::MaskReg) { result = src; };

}  // namespace detail
}  // namespace AscendC
