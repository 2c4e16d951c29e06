// What the threads of a warp or a block do together.
#pragma once

#include <davsim/intrinsics/simt_types.h>

namespace davsim::simt {

DAVSIM_INTRINSIC void sync(isa::ThreadSync what, uint64_t address = 0) { davsim_thread_sync(nullptr, what, address); }

DAVSIM_INTRINSIC uint32_t vote(isa::WarpOp op, bool predicate) {
    return davsim_thread_warp(nullptr, op, kLaneType<uint32_t>, predicate, 0, isa::kWarpLanes);
}

template <typename T>
DAVSIM_INTRINSIC T shuffle(isa::WarpOp op, T value, uint32_t operand, uint32_t width) {
    static_assert(sizeof(T) <= 8, "a shuffle moves at most 8 bytes");
    return from_bits<T>(davsim_thread_warp(nullptr, op, kLaneType<uint64_t>, bits_of(value), operand, width));
}

// A short integer or a bool becomes an int.
template <typename T>
DAVSIM_INTRINSIC auto promoted(T value) {
    return static_cast<std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4, int32_t, T>>(value);
}

template <typename T>
DAVSIM_INTRINSIC T reduce(isa::WarpOp op, T value) {
    static_assert(std::is_same_v<T, int32_t> || std::is_same_v<T, uint32_t> || std::is_same_v<T, float> ||
                      std::is_same_v<T, half>,
                  "a warp reduces int32_t, uint32_t, float or half");
    return from_bits<T>(davsim_thread_warp(nullptr, op, kLaneType<T>, bits_of(value), 0, isa::kWarpLanes));
}

}  // namespace davsim::simt

DAVSIM_INTRINSIC void __sync_workitems() { davsim::simt::sync(davsim::isa::ThreadSync::Barrier); }
DAVSIM_INTRINSIC void __threadfence() { davsim::simt::sync(davsim::isa::ThreadSync::DeviceFence); }
DAVSIM_INTRINSIC void __threadfence_block() { davsim::simt::sync(davsim::isa::ThreadSync::BlockFence); }
// Editors read kernels as CUDA, where a plain function of this name is Clang's own.
template <typename = void>
DAVSIM_INTRINSIC void __syncthreads() {
    __sync_workitems();
}

DAVSIM_INTRINSIC uint64_t __cce_simt_get_CLOCK64() { return davsim_thread_clock(nullptr); }

DAVSIM_INTRINSIC int32_t laneid() { return davsim_thread.lane; }
DAVSIM_INTRINSIC int32_t lanemask_eq() { return 1U << laneid(); }
DAVSIM_INTRINSIC int32_t lanemask_ge() { return ~0U << laneid(); }
DAVSIM_INTRINSIC int32_t lanemask_gt() { return ~1U << laneid(); }
DAVSIM_INTRINSIC int32_t lanemask_lt() { return ~lanemask_ge(); }
DAVSIM_INTRINSIC int32_t lanemask_le() { return ~lanemask_gt(); }

DAVSIM_INTRINSIC uint32_t __activemask() { return davsim::simt::vote(davsim::isa::WarpOp::ActiveMask, true); }
DAVSIM_INTRINSIC int32_t __all(int32_t predicate) { return davsim::simt::vote(davsim::isa::WarpOp::All, predicate); }
DAVSIM_INTRINSIC int32_t __any(int32_t predicate) { return davsim::simt::vote(davsim::isa::WarpOp::Any, predicate); }
DAVSIM_INTRINSIC uint32_t __ballot(int32_t predicate) {
    return davsim::simt::vote(davsim::isa::WarpOp::Ballot, predicate);
}
// Whether all active threads agree.
DAVSIM_INTRINSIC int32_t __uni(int32_t predicate) { return __all(predicate) == __any(predicate); }

// With two operands, the second has the lane or the distance in its low byte, and 32 less the width from bit 16.
#define DAVSIM_SHUFFLE(name, Op)                                                            \
    template <typename T>                                                                   \
    DAVSIM_INTRINSIC T name(T value, uint32_t operand, int32_t width) {                     \
        return davsim::simt::shuffle(davsim::isa::WarpOp::Op, value, operand, width);       \
    }                                                                                       \
    template <typename T>                                                                   \
    DAVSIM_INTRINSIC T name(T value, uint32_t control) {                                    \
        return name(value, control & 0xFF, davsim::isa::kWarpLanes - (control >> 16 & 31)); \
    }

DAVSIM_SHUFFLE(__shfl, Shuffle)
DAVSIM_SHUFFLE(__shfl_up, ShuffleUp)
DAVSIM_SHUFFLE(__shfl_down, ShuffleDown)
DAVSIM_SHUFFLE(__shfl_xor, ShuffleXor)

#undef DAVSIM_SHUFFLE

template <typename T>
DAVSIM_INTRINSIC T __reduce_add(T value) {
    return davsim::simt::reduce(davsim::isa::WarpOp::ReduceAdd, value);
}

template <typename T>
DAVSIM_INTRINSIC T __reduce_max(T value) {
    return davsim::simt::reduce(davsim::isa::WarpOp::ReduceMax, value);
}

template <typename T>
DAVSIM_INTRINSIC T __reduce_min(T value) {
    return davsim::simt::reduce(davsim::isa::WarpOp::ReduceMin, value);
}
