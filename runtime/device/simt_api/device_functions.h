// Conversions of float, and accesses with a cache hint. Bit operations and the lane's masks are built in.
#pragma once

#include "conversions.h"
#include "device_atomic_functions.h"
#include "device_sync_functions.h"
#include "device_warp_functions.h"

DAVSIM_CONVERSIONS(__float2float, float, float)
DAVSIM_CONVERSIONS(__float2int, int, float)
DAVSIM_CONVERSIONS(__float2uint, unsigned, float)
DAVSIM_CONVERSIONS(__float2ll, long long, float)
DAVSIM_CONVERSIONS(__float2ull, unsigned long long, float)
DAVSIM_CONVERSIONS(__int2float, float, int)
DAVSIM_CONVERSIONS(__uint2float, float, unsigned)
DAVSIM_CONVERSIONS(__ll2float, float, long long)
DAVSIM_CONVERSIONS(__ull2float, float, unsigned long long)

DAVSIM_INTRINSIC int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
DAVSIM_INTRINSIC unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
DAVSIM_INTRINSIC float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
DAVSIM_INTRINSIC float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }

// asc_ldcg and asc_stcg go past the data cache, and the other two through it.
template <typename T>
DAVSIM_INTRINSIC davsim::Plain<T> asc_ldcg(T* address) {
    return __ldg<LD_L2CacheType::L2_CACHE_HINT_NORMAL_FV, L1CacheType::NON_CACHEABLE>(address);
}

template <typename T>
DAVSIM_INTRINSIC void asc_stcg(T* address, davsim::Plain<T> value) {
    __stg<ST_L2CacheType::L2_CACHE_HINT_NORMAL_FV, L1CacheType::NON_CACHEABLE>(address, value);
}

template <typename T>
DAVSIM_INTRINSIC davsim::Plain<T> asc_ldca(T* address) {
    return __ldg(address);
}

template <typename T>
DAVSIM_INTRINSIC void asc_stwt(T* address, davsim::Plain<T> value) {
    __stg(address, value);
}

DAVSIM_INTRINSIC void asc_dcci_entire(const __gm__ void* address) { dcci(address, ENTIRE_DATA_CACHE); }
DAVSIM_INTRINSIC void asc_nop() { asm volatile("NOP wait:0b0000000 stall:15" ::); }
