// AscendC::Simt: the interface of SIMT code in the style of Ascend C. See docs/simt-api.md.
#pragma once

#include <ascendc/debug.h>
#include <ascendc/simt_math.h>
#include <ascendc/system.h>
#include <ascendc/vf_call.h>

namespace AscendC::Simt {

using Dim3 = cce::dim3;
using AscendC::printf;
using AscendC::PRINTF;

template <auto Function, typename... Arguments>
__aicore__ inline void VF_CALL(Dim3 threads, Arguments&&... arguments) {
    ::asc_vf_call<Function>(threads, arguments...);
}

template <int32_t Axis = 0>
DAVSIM_INTRINSIC uint32_t GetThreadIdx() {
    static_assert(Axis >= 0 && Axis <= 2, "GetThreadIdx: the axis must be 0, 1 or 2");
    return Axis == 0 ? threadIdx.x : Axis == 1 ? threadIdx.y : threadIdx.z;
}

template <int32_t Axis = 0>
DAVSIM_INTRINSIC uint32_t GetThreadNum() {
    static_assert(Axis >= 0 && Axis <= 2, "GetThreadNum: the axis must be 0, 1 or 2");
    return Axis == 0 ? blockDim.x : Axis == 1 ? blockDim.y : blockDim.z;
}

// A program that uses both namespaces gets these, in scalar code too.
DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC uint32_t GetBlockIdx() {
    return davsim::in_simt_code() ? blockIdx.x : AscendC::GetBlockIdx();
}
DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC uint32_t GetBlockNum() {
    return davsim::in_simt_code() ? gridDim.x : AscendC::GetBlockNum();
}

DAVSIM_INTRINSIC int32_t GetWarpSize() { return warpSize; }

DAVSIM_INTRINSIC void ThreadBarrier() { __sync_workitems(); }
DAVSIM_INTRINSIC void ThreadFence() { __threadfence(); }

DAVSIM_INTRINSIC uint32_t WarpActiveMask() { return __activemask(); }
DAVSIM_INTRINSIC int32_t WarpAllSync(int32_t predicate) { return __all(predicate); }
DAVSIM_INTRINSIC int32_t WarpAnySync(int32_t predicate) { return __any(predicate); }
DAVSIM_INTRINSIC uint32_t WarpBallotSync(int32_t predicate) { return __ballot(predicate); }
DAVSIM_INTRINSIC int32_t Uni(int32_t predicate) { return __uni(predicate); }

template <typename T>
DAVSIM_INTRINSIC T WarpShflSync(T value, int32_t lane, int32_t width = warpSize) {
    return __shfl(value, lane, width);
}

template <typename T>
DAVSIM_INTRINSIC T WarpShflUpSync(T value, uint32_t distance, int32_t width = warpSize) {
    return __shfl_up(value, distance, width);
}

template <typename T>
DAVSIM_INTRINSIC T WarpShflDownSync(T value, uint32_t distance, int32_t width = warpSize) {
    return __shfl_down(value, distance, width);
}

template <typename T>
DAVSIM_INTRINSIC T WarpShflXorSync(T value, int32_t lane_mask, int32_t width = warpSize) {
    return __shfl_xor(value, lane_mask, width);
}

template <typename T>
DAVSIM_INTRINSIC T WarpReduceAddSync(T value) {
    return __reduce_add(value);
}

template <typename T>
DAVSIM_INTRINSIC T WarpReduceMaxSync(T value) {
    return __reduce_max(value);
}

template <typename T>
DAVSIM_INTRINSIC T WarpReduceMinSync(T value) {
    return __reduce_min(value);
}

// T may be named, so each memory has its overload.
#define DAVSIM_ATOMIC(name, builtin)                                       \
    template <typename T>                                                  \
    DAVSIM_INTRINSIC T name(__ubuf__ T* address, davsim::Plain<T> value) { \
        return builtin(address, value);                                    \
    }                                                                      \
    template <typename T>                                                  \
    DAVSIM_INTRINSIC T name(__gm__ T* address, davsim::Plain<T> value) {   \
        return builtin(address, value);                                    \
    }

DAVSIM_ATOMIC(AtomicAdd, __atomic_add)
DAVSIM_ATOMIC(AtomicSub, __atomic_sub)
DAVSIM_ATOMIC(AtomicExch, __atomic_exch)
DAVSIM_ATOMIC(AtomicMax, __atomic_max)
DAVSIM_ATOMIC(AtomicMin, __atomic_min)
DAVSIM_ATOMIC(AtomicInc, __atomic_inc)
DAVSIM_ATOMIC(AtomicDec, __atomic_dec)
DAVSIM_ATOMIC(AtomicAnd, __atomic_and)
DAVSIM_ATOMIC(AtomicOr, __atomic_or)
DAVSIM_ATOMIC(AtomicXor, __atomic_xor)

#undef DAVSIM_ATOMIC

template <typename T>
DAVSIM_INTRINSIC T AtomicCas(__ubuf__ T* address, davsim::Plain<T> expected, davsim::Plain<T> value) {
    return __atomic_cas(address, expected, value);
}

template <typename T>
DAVSIM_INTRINSIC T AtomicCas(__gm__ T* address, davsim::Plain<T> expected, davsim::Plain<T> value) {
    return __atomic_cas(address, expected, value);
}

}  // namespace AscendC::Simt
