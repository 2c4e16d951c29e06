// Votes, shuffles and reductions among the active threads of a warp.
#pragma once

#include "device_types.h"

DAVSIM_INTRINSIC uint32_t asc_activemask() { return __activemask(); }
DAVSIM_INTRINSIC int32_t asc_all(int32_t predicate) { return __all(predicate); }
DAVSIM_INTRINSIC int32_t asc_any(int32_t predicate) { return __any(predicate); }
DAVSIM_INTRINSIC uint32_t asc_ballot(int32_t predicate) { return __ballot(predicate); }

// A shuffle cuts the warp into groups of `width` lanes.
template <typename T>
DAVSIM_INTRINSIC T asc_shfl(T value, int32_t lane, int32_t width = warpSize) {
    return __shfl(value, lane, width);
}

template <typename T>
DAVSIM_INTRINSIC T asc_shfl_up(T value, uint32_t distance, int32_t width = warpSize) {
    return __shfl_up(value, distance, width);
}

template <typename T>
DAVSIM_INTRINSIC T asc_shfl_down(T value, uint32_t distance, int32_t width = warpSize) {
    return __shfl_down(value, distance, width);
}

template <typename T>
DAVSIM_INTRINSIC T asc_shfl_xor(T value, int32_t lane_mask, int32_t width = warpSize) {
    return __shfl_xor(value, lane_mask, width);
}

template <typename T>
DAVSIM_INTRINSIC auto asc_reduce_add(T value) {
    return __reduce_add(davsim::simt::promoted(value));
}

template <typename T>
DAVSIM_INTRINSIC auto asc_reduce_max(T value) {
    return __reduce_max(davsim::simt::promoted(value));
}

template <typename T>
DAVSIM_INTRINSIC auto asc_reduce_min(T value) {
    return __reduce_min(davsim::simt::promoted(value));
}
