// Atomic stores to GM, and the scalar unit's own atomic operations on it.
#pragma once

#include <ascendc/types.h>

namespace AscendC {

template <typename T>
__aicore__ inline void SetAtomicType() {
    static_assert(SupportType<T, float, half, bfloat16_t, int32_t, int16_t, int8_t>(),
                  "atomic stores take float, half, bfloat16_t, int32_t, int16_t or int8_t");
    if constexpr (std::is_same_v<T, float>) set_atomic_f32();
    if constexpr (std::is_same_v<T, half>) set_atomic_f16();
    if constexpr (std::is_same_v<T, bfloat16_t>) set_atomic_bf16();
    if constexpr (std::is_same_v<T, int32_t>) set_atomic_s32();
    if constexpr (std::is_same_v<T, int16_t>) set_atomic_s16();
    if constexpr (std::is_same_v<T, int8_t>) set_atomic_s8();
}

// Each holds for every later copy and Fixpipe to GM, until DisableDmaAtomic.
template <typename T>
__aicore__ inline void SetAtomicAdd() {
    SetAtomicType<T>();
    set_atomic_add();
}

template <typename T>
__aicore__ inline void SetAtomicMax() {
    SetAtomicType<T>();
    set_atomic_max();
}

template <typename T>
__aicore__ inline void SetAtomicMin() {
    SetAtomicType<T>();
    set_atomic_min();
}

__aicore__ inline void DisableDmaAtomic() { set_atomic_none(); }
__aicore__ inline void SetAtomicNone() { set_atomic_none(); }

// Each of these gives the value that it found.
template <typename T>
__aicore__ inline T AtomicAdd(__gm__ T* address, T value) {
    return atomicAdd(address, value);
}

template <typename T>
__aicore__ inline T AtomicMax(__gm__ T* address, T value) {
    return atomicMax(address, value);
}

template <typename T>
__aicore__ inline T AtomicMin(__gm__ T* address, T value) {
    return atomicMin(address, value);
}

template <typename T>
__aicore__ inline T AtomicExch(__gm__ T* address, T value) {
    return atomicExch(address, value);
}

template <typename T>
__aicore__ inline T AtomicCas(__gm__ T* address, T expected, T value) {
    return atomicCAS(address, expected, value);
}

}  // namespace AscendC
