// half and half2 in SIMT code. Their arithmetic and comparisons are built in.
#pragma once

#include "asc_simt.h"
#include "half_functions.h"

#define ASCRT_ZERO_FP16 __ushort_as_half(0x0000)
#define ASCRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define ASCRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define ASCRT_ONE_FP16 __ushort_as_half(0x3C00)
#define ASCRT_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define ASCRT_INF_FP16 __ushort_as_half(0x7C00)
#define ASCRT_NAN_FP16 __ushort_as_half(0x7FFF)

DAVSIM_CONVERSION(__half2float, float, half, R, kOverflows)
DAVSIM_CONVERSION(__float2half, half, float, R, kOverflows)
DAVSIM_CONVERSION(__float2half_ro, half, float, O, kOverflows)
DAVSIM_CONVERSION(__float2half_ro_sat, half, float, O, kSaturates)
DAVSIM_CONVERSION(__float22half2_ro, half2, float2, O, kOverflows)
DAVSIM_CONVERSION(__float22half2_ro_sat, half2, float2, O, kSaturates)
DAVSIM_CONVERSIONS_AND_SATURATING(__float2half, half, float)
DAVSIM_CONVERSIONS_AND_SATURATING(__float22half2, half2, float2)
DAVSIM_CONVERSIONS(__half2half, half, half)
DAVSIM_CONVERSIONS(__half2int, int, half)
DAVSIM_CONVERSIONS(__half2uint, unsigned, half)
DAVSIM_CONVERSIONS(__half2ll, long long, half)
DAVSIM_CONVERSIONS(__half2ull, unsigned long long, half)
DAVSIM_CONVERSIONS_AND_SATURATING(__int2half, half, int)
DAVSIM_CONVERSIONS_AND_SATURATING(__uint2half, half, unsigned)
DAVSIM_CONVERSIONS(__ll2half, half, long long)
DAVSIM_CONVERSIONS(__ull2half, half, unsigned long long)

DAVSIM_INTRINSIC half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(half, bits); }
DAVSIM_INTRINSIC half2 make_half2(half low, half high) { return half2{low, high}; }
DAVSIM_INTRINSIC half2 __halves2half2(half low, half high) { return half2{low, high}; }
DAVSIM_INTRINSIC half2 __floats2half2_rn(float low, float high) { return __float22half2_rn(float2{low, high}); }
DAVSIM_INTRINSIC half __low2half(half2 pair) { return pair.x; }
DAVSIM_INTRINSIC half __high2half(half2 pair) { return pair.y; }
DAVSIM_INTRINSIC float __low2float(half2 pair) { return __half2float(pair.x); }
DAVSIM_INTRINSIC float __high2float(half2 pair) { return __half2float(pair.y); }
DAVSIM_INTRINSIC half2 __low2half2(half2 pair) { return pair.xx; }
DAVSIM_INTRINSIC half2 __high2half2(half2 pair) { return pair.yy; }
DAVSIM_INTRINSIC half2 __lowhigh2highlow(half2 pair) { return pair.yx; }
DAVSIM_INTRINSIC half2 __lows2half2(half2 a, half2 b) { return half2{a.x, b.x}; }
DAVSIM_INTRINSIC half2 __highs2half2(half2 a, half2 b) { return half2{a.y, b.y}; }
