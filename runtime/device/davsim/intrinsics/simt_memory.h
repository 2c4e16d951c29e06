// A thread's atomic operations, its accesses with a cache hint, and its questions about pointers.
#pragma once

#include <davsim/intrinsics/simt_types.h>

namespace davsim::simt {

// The simulator finds out where any other pointer leads.
template <typename T>
inline constexpr bool kIsInUb = Located<std::remove_cv_t<T>>::kSpace == isa::Space::UB;

// The scalar unit has atomic operations only on single numbers in GM.
template <typename T>
inline constexpr bool kOnlyThreadsUpdate = kIsInUb<T> || kLanes<Plain<T>> == 2;
template <typename T>
using IfOnlyThreads = std::enable_if_t<kOnlyThreadsUpdate<T>, Plain<T>>;
template <typename T>
using IfScalarUnitToo = std::enable_if_t<kLanes<Plain<T>> == 1, T>;

// Gives the value that it found.
template <isa::AtomicOp Op, typename T>
DAVSIM_INTRINSIC Plain<T> atomic(T* address, Plain<T> value, Plain<T> compared = Plain<T>()) {
    using Value = Plain<T>;
    return from_bits<Value>(
        davsim_thread_atomic(nullptr, Op, kLaneType<Value>, kLanes<Value>,
                             static_cast<uint32_t>(kIsInUb<T> ? isa::Space::UB : isa::Space::Unknown),
                             (uint64_t)address, bits_of(value), bits_of(compared)));
}

}  // namespace davsim::simt

// Each operation has three names. The first is also the scalar unit's, which intrinsics/atomic.h has for numbers in GM.
// The vendor's library declares the last in a namespace that only its compiler makes visible.
#define DAVSIM_THREAD_ATOMIC(Op, shared_name, builtin_name, library_name)                             \
    template <typename T>                                                                             \
    DAVSIM_INTRINSIC davsim::Plain<T> builtin_name(T* address, davsim::Plain<T> value) {              \
        return davsim::simt::atomic<davsim::isa::AtomicOp::Op>(address, value);                       \
    }                                                                                                 \
    template <typename T>                                                                             \
    DAVSIM_INTRINSIC davsim::Plain<T> library_name(T* address, davsim::Plain<T> value) {              \
        return builtin_name(address, value);                                                          \
    }                                                                                                 \
    template <typename T>                                                                             \
    DAVSIM_INTRINSIC davsim::simt::IfOnlyThreads<T> shared_name(T* address, davsim::Plain<T> value) { \
        return builtin_name(address, value);                                                          \
    }

DAVSIM_THREAD_ATOMIC(Add, atomicAdd, __atomic_add, asc_atomic_add)
DAVSIM_THREAD_ATOMIC(Subtract, atomicSub, __atomic_sub, asc_atomic_sub)
DAVSIM_THREAD_ATOMIC(Exchange, atomicExch, __atomic_exch, asc_atomic_exch)
DAVSIM_THREAD_ATOMIC(Max, atomicMax, __atomic_max, asc_atomic_max)
DAVSIM_THREAD_ATOMIC(Min, atomicMin, __atomic_min, asc_atomic_min)
DAVSIM_THREAD_ATOMIC(Increment, atomicInc, __atomic_inc, asc_atomic_inc)
DAVSIM_THREAD_ATOMIC(Decrement, atomicDec, __atomic_dec, asc_atomic_dec)
DAVSIM_THREAD_ATOMIC(And, atomicAnd, __atomic_and, asc_atomic_and)
DAVSIM_THREAD_ATOMIC(Or, atomicOr, __atomic_or, asc_atomic_or)
DAVSIM_THREAD_ATOMIC(Xor, atomicXOr, __atomic_xor, asc_atomic_xor)

#undef DAVSIM_THREAD_ATOMIC

template <typename T>
DAVSIM_INTRINSIC davsim::Plain<T> __atomic_cas(T* address, davsim::Plain<T> expected, davsim::Plain<T> value) {
    return davsim::simt::atomic<davsim::isa::AtomicOp::CompareSwap>(address, value, expected);
}

template <typename T>
DAVSIM_INTRINSIC davsim::Plain<T> asc_atomic_cas(T* address, davsim::Plain<T> expected, davsim::Plain<T> value) {
    return __atomic_cas(address, expected, value);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfOnlyThreads<T> atomicCAS(T* address, davsim::Plain<T> expected,
                                                          davsim::Plain<T> value) {
    return __atomic_cas(address, expected, value);
}

// Libraries name only this policy for L2.
enum class LD_L2CacheType { L2_CACHE_HINT_NORMAL_FV };
enum class ST_L2CacheType { L2_CACHE_HINT_NORMAL_FV };
enum class L1CacheType { NON_CACHEABLE, CACHEABLE };

// The compiler takes a non-temporal access for one that goes past the data cache.
template <LD_L2CacheType = LD_L2CacheType::L2_CACHE_HINT_NORMAL_FV, L1CacheType Cache = L1CacheType::CACHEABLE,
          typename T>
DAVSIM_INTRINSIC davsim::Plain<T> __ldg(T* address) {
    if constexpr (Cache == L1CacheType::CACHEABLE) {
        return *address;
    } else {
        return __builtin_nontemporal_load(address);
    }
}

template <ST_L2CacheType = ST_L2CacheType::L2_CACHE_HINT_NORMAL_FV, L1CacheType Cache = L1CacheType::CACHEABLE,
          typename T>
DAVSIM_INTRINSIC void __stg(T* address, davsim::Plain<T> value) {
    if constexpr (Cache == L1CacheType::CACHEABLE) {
        *address = value;
    } else {
        __builtin_nontemporal_store(value, address);
    }
}

// Only in a whole SIMT kernel may one pointer lead to any memory.
#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__

namespace davsim::simt {

DAVSIM_INTRINSIC bool leads_to(isa::Space space, const void* pointer) {
    return pointer != nullptr && davsim_thread_space((uint64_t)pointer) == static_cast<uint32_t>(space);
}

}  // namespace davsim::simt

DAVSIM_INTRINSIC unsigned __isGlobal(const void* p) { return davsim::simt::leads_to(davsim::isa::Space::GM, p); }
DAVSIM_INTRINSIC unsigned __isUbuf(const void* p) { return davsim::simt::leads_to(davsim::isa::Space::UB, p); }
DAVSIM_INTRINSIC unsigned __isLocal(const void* p) { return davsim::simt::leads_to(davsim::isa::Space::Local, p); }

DAVSIM_INTRINSIC size_t __cvta_generic_to_global(const void* p) { return (size_t)p; }
DAVSIM_INTRINSIC size_t __cvta_generic_to_ubuf(const void* p) { return (size_t)p - davsim::isa::kUbWindow; }
DAVSIM_INTRINSIC size_t __cvta_generic_to_local(const void* p) { return (size_t)p; }
DAVSIM_INTRINSIC void* __cvta_global_to_generic(size_t address) { return (void*)address; }
DAVSIM_INTRINSIC void* __cvta_ubuf_to_generic(size_t offset) { return (void*)(offset + davsim::isa::kUbWindow); }
DAVSIM_INTRINSIC void* __cvta_local_to_generic(size_t address) { return (void*)address; }

#endif
