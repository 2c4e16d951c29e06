// Atomic stores to GM, and the scalar unit's own atomic operations on it.
#pragma once

#include <davsim/intrinsics/scalar.h>
#include <davsim/intrinsics/simt_memory.h>

// These make every later copy and Fixpipe to GM atomic, until set_atomic_none().
DAVSIM_INTRINSIC void set_atomic_f32() { davsim::write_ctrl_field(6, 3, ATOMIC_F32); }
DAVSIM_INTRINSIC void set_atomic_f16() { davsim::write_ctrl_field(6, 3, ATOMIC_F16); }
DAVSIM_INTRINSIC void set_atomic_s16() { davsim::write_ctrl_field(6, 3, ATOMIC_S16); }
DAVSIM_INTRINSIC void set_atomic_s32() { davsim::write_ctrl_field(6, 3, ATOMIC_S32); }
DAVSIM_INTRINSIC void set_atomic_s8() { davsim::write_ctrl_field(6, 3, ATOMIC_S8); }
DAVSIM_INTRINSIC void set_atomic_bf16() { davsim::write_ctrl_field(6, 3, ATOMIC_BF16); }

DAVSIM_INTRINSIC void set_atomic_add() { davsim::write_ctrl_field(9, 2, 0); }
DAVSIM_INTRINSIC void set_atomic_max() { davsim::write_ctrl_field(9, 2, 1); }
DAVSIM_INTRINSIC void set_atomic_min() { davsim::write_ctrl_field(9, 2, 2); }

namespace davsim {

// Keeps a value from deciding T, which comes from the pointer.
template <typename T>
using Pointee = std::remove_cv_t<T>;

template <typename T>
DAVSIM_INTRINSIC auto* as_bits(__gm__ T* address) {
    return (decltype(raw_bits(T()))*)address;
}

// For the updates that the compiler has no single instruction for.
template <typename T, typename Rule>
DAVSIM_INTRINSIC T update_atomically(__gm__ T* address, Rule rule) {
    decltype(raw_bits(T())) seen = 0;
    while (!__atomic_compare_exchange_n(as_bits(address), &seen, raw_bits<T>(rule(__builtin_bit_cast(T, seen))), false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return __builtin_bit_cast(T, seen);
}

template <typename T>
constexpr atomic_type_t atomic_type_of() {
    if constexpr (std::is_same_v<T, float>) return ATOMIC_F32;
    if constexpr (std::is_same_v<T, half>) return ATOMIC_F16;
    if constexpr (std::is_same_v<T, bfloat16_t>) return ATOMIC_BF16;
    if constexpr (sizeof(T) == 1) return ATOMIC_S8;
    if constexpr (sizeof(T) == 2) return ATOMIC_S16;
    return sizeof(T) == 4 ? ATOMIC_S32 : ATOMIC_NONE;
}

}  // namespace davsim

// Each of these gives the value that it found. A thread of SIMT code may call them too.
template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicAdd(__gm__ T* address, davsim::Pointee<T> value) {
    if (davsim::in_simt_code()) return __atomic_add(address, value);
    if constexpr (sizeof(T) == 2) {
        return davsim::update_atomically(address, [value](T held) { return static_cast<T>(held + value); });
    } else {
        return __atomic_fetch_add((T*)address, value, __ATOMIC_RELAXED);
    }
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicSub(__gm__ T* address, davsim::Pointee<T> value) {
    if (davsim::in_simt_code()) return __atomic_sub(address, value);
    return __atomic_fetch_sub((T*)address, value, __ATOMIC_RELAXED);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicMax(__gm__ T* address, davsim::Pointee<T> value) {
    if (davsim::in_simt_code()) return __atomic_max(address, value);
    if constexpr (std::is_integral_v<T>) {
        return __atomic_fetch_max((T*)address, value, __ATOMIC_RELAXED);
    } else {
        return davsim::update_atomically(address, [value](T held) { return held < value ? value : held; });
    }
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicMin(__gm__ T* address, davsim::Pointee<T> value) {
    if (davsim::in_simt_code()) return __atomic_min(address, value);
    if constexpr (std::is_integral_v<T>) {
        return __atomic_fetch_min((T*)address, value, __ATOMIC_RELAXED);
    } else {
        return davsim::update_atomically(address, [value](T held) { return value < held ? value : held; });
    }
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicAnd(__gm__ T* address, davsim::Pointee<T> value) {
    if (davsim::in_simt_code()) return __atomic_and(address, value);
    return __atomic_fetch_and((T*)address, value, __ATOMIC_RELAXED);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicOr(__gm__ T* address, davsim::Pointee<T> value) {
    if (davsim::in_simt_code()) return __atomic_or(address, value);
    return __atomic_fetch_or((T*)address, value, __ATOMIC_RELAXED);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicXOr(__gm__ T* address, davsim::Pointee<T> value) {
    if (davsim::in_simt_code()) return __atomic_xor(address, value);
    return __atomic_fetch_xor((T*)address, value, __ATOMIC_RELAXED);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicExch(__gm__ T* address, davsim::Pointee<T> value) {
    if (davsim::in_simt_code()) return __atomic_exch(address, value);
    return __builtin_bit_cast(T,
                              __atomic_exchange_n(davsim::as_bits(address), davsim::raw_bits(value), __ATOMIC_RELAXED));
}

// Floats are compared by their bits.
template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicCAS(__gm__ T* address, davsim::Pointee<T> expected,
                                                            davsim::Pointee<T> value) {
    if (davsim::in_simt_code()) return __atomic_cas(address, expected, value);
    auto seen = davsim::raw_bits(expected);
    __atomic_compare_exchange_n(davsim::as_bits(address), &seen, davsim::raw_bits(value), false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return __builtin_bit_cast(T, seen);
}

// These count round from 0 to `most`.
template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicInc(__gm__ T* address, davsim::Pointee<T> most) {
    if (davsim::in_simt_code()) return __atomic_inc(address, most);
    return davsim::update_atomically(address, [most](T held) { return held >= most ? 0 : held + 1; });
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfScalarUnitToo<T> atomicDec(__gm__ T* address, davsim::Pointee<T> most) {
    if (davsim::in_simt_code()) return __atomic_dec(address, most);
    return davsim::update_atomically(address, [most](T held) { return held == 0 || held > most ? most : held - 1; });
}

// A store that adds, once set_st_atomic_cfg has named its type.
template <typename T>
DAVSIM_INTRINSIC void st_atomic(T value, __gm__ T* address) {
    const int64_t type = get_st_atomic_cfg() & 7;
    if (type == ATOMIC_NONE) {
        *address = value;
    } else if (type == davsim::atomic_type_of<T>()) {
        atomicAdd(address, value);
    } else {
        davsim_unsupported(nullptr, "st_atomic of another type than set_st_atomic_cfg has chosen");
    }
}
