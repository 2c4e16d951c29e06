// bfloat16_t and bfloat16x2_t in SIMT code. Their arithmetic and comparisons are built in.
#pragma once

#include "asc_fp16.h"

#define ASCRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define ASCRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define ASCRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define ASCRT_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define ASCRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define ASCRT_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define ASCRT_NAN_BF16 __ushort_as_bfloat16(0x7FFF)

DAVSIM_CONVERSION(__bfloat162float, float, bfloat16_t, R, kOverflows)
DAVSIM_CONVERSION(__bfloat1622float2, float2, bfloat16x2_t, R, kOverflows)
DAVSIM_CONVERSION(__float2bfloat16, bfloat16_t, float, R, kOverflows)
DAVSIM_CONVERSIONS_AND_SATURATING(__float2bfloat16, bfloat16_t, float)
DAVSIM_CONVERSIONS_AND_SATURATING(__float22bfloat162, bfloat16x2_t, float2)
DAVSIM_CONVERSIONS_AND_SATURATING(__bfloat162half, half, bfloat16_t)
DAVSIM_CONVERSIONS(__half2bfloat16, bfloat16_t, half)
DAVSIM_CONVERSIONS(__bfloat162bfloat16, bfloat16_t, bfloat16_t)
DAVSIM_CONVERSIONS(__bfloat162int, int, bfloat16_t)
DAVSIM_CONVERSIONS(__bfloat162uint, unsigned, bfloat16_t)
DAVSIM_CONVERSIONS(__bfloat162ll, long long, bfloat16_t)
DAVSIM_CONVERSIONS(__bfloat162ull, unsigned long long, bfloat16_t)
DAVSIM_CONVERSIONS(__int2bfloat16, bfloat16_t, int)
DAVSIM_CONVERSIONS(__uint2bfloat16, bfloat16_t, unsigned)
DAVSIM_CONVERSIONS(__ll2bfloat16, bfloat16_t, long long)
DAVSIM_CONVERSIONS(__ull2bfloat16, bfloat16_t, unsigned long long)

DAVSIM_INTRINSIC bfloat16_t __ushort_as_bfloat16(unsigned short bits) { return __builtin_bit_cast(bfloat16_t, bits); }
DAVSIM_INTRINSIC bfloat16x2_t make_bfloat162(bfloat16_t low, bfloat16_t high) { return bfloat16x2_t{low, high}; }
DAVSIM_INTRINSIC bfloat16x2_t __halves2bfloat162(bfloat16_t low, bfloat16_t high) { return bfloat16x2_t{low, high}; }
DAVSIM_INTRINSIC bfloat16x2_t __floats2bfloat162_rn(float low, float high) {
    return __float22bfloat162_rn(float2{low, high});
}
DAVSIM_INTRINSIC bfloat16_t __low2bfloat16(bfloat16x2_t pair) { return pair.x; }
DAVSIM_INTRINSIC bfloat16_t __high2bfloat16(bfloat16x2_t pair) { return pair.y; }
DAVSIM_INTRINSIC float __low2float(bfloat16x2_t pair) { return __bfloat162float(pair.x); }
DAVSIM_INTRINSIC float __high2float(bfloat16x2_t pair) { return __bfloat162float(pair.y); }
DAVSIM_INTRINSIC bfloat16x2_t __low2bfloat162(bfloat16x2_t pair) { return pair.xx; }
DAVSIM_INTRINSIC bfloat16x2_t __high2bfloat162(bfloat16x2_t pair) { return pair.yy; }
DAVSIM_INTRINSIC bfloat16x2_t __lowhigh2highlow(bfloat16x2_t pair) { return pair.yx; }
DAVSIM_INTRINSIC bfloat16x2_t __lows2bfloat162(bfloat16x2_t a, bfloat16x2_t b) { return bfloat16x2_t{a.x, b.x}; }
DAVSIM_INTRINSIC bfloat16x2_t __highs2bfloat162(bfloat16x2_t a, bfloat16x2_t b) { return bfloat16x2_t{a.y, b.y}; }
DAVSIM_INTRINSIC bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return bfloat16x2_t{x, x}; }
DAVSIM_INTRINSIC bfloat16x2_t __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }
