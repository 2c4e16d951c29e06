// PTO's names for vector registers, and the intrinsics' options chosen by element width.
#pragma once

#include <pto/base/elements.h>

namespace pto {

template <typename T>
using RegTensor = davsim::Register<T>;
using MaskReg = vector_bool;
using UnalignReg = vector_align;

// Activates the first `count` lanes, and takes them off the count.
template <typename T>
PTO_INTERNAL MaskReg CreatePredicate(uint32_t& count) {
    if constexpr (sizeof(T) == 1) {
        return plt_b8(count, POST_UPDATE);
    } else if constexpr (sizeof(T) == 2) {
        return plt_b16(count, POST_UPDATE);
    } else {
        return plt_b32(count, POST_UPDATE);
    }
}

namespace detail {

template <typename T>
inline constexpr uint32_t kLanes = REPEAT_BYTE / sizeof(T);

// The same register, read as lanes of another type.
template <typename To, typename From>
PTO_INTERNAL RegTensor<To>& as(RegTensor<From>& reg) {
    return reinterpret_cast<RegTensor<To>&>(reg);
}

template <typename T, typename B8, typename B16, typename B32>
AICORE constexpr auto by_width(B8 b8, B16 b16, B32 b32) {
    if constexpr (sizeof(T) == 1) {
        return b8;
    } else if constexpr (sizeof(T) == 2) {
        return b16;
    } else {
        return b32;
    }
}

template <typename T>
inline constexpr auto kStoreLanes = by_width<T>(NORM_B8, NORM_B16, NORM_B32);
template <typename T>
inline constexpr auto kStoreFirst = by_width<T>(ONEPT_B8, ONEPT_B16, ONEPT_B32);
template <typename T>
inline constexpr auto kBroadcast = by_width<T>(BRC_B8, BRC_B16, BRC_B32);

// Takes up to `most` off `left`, and returns how many that was.
PTO_INTERNAL uint32_t take(uint32_t& left, uint32_t most) {
    const uint32_t taken = left < most ? left : most;
    left -= taken;
    return taken;
}

template <typename T>
PTO_INTERNAL void load_unaligned(RegTensor<T>& value, __ubuf__ T* from) {
    UnalignReg head;
    vldas(head, from);
    vldus(value, head, from);
}

}  // namespace detail
}  // namespace pto
