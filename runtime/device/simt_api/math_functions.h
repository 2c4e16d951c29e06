// C's functions of float, for SIMT code. Host code in the same file still gets the C library's.
#pragma once

#include <ascendc/simt_routines.h>

#include "device_types.h"
#include "math_constants.h"

#define DAVSIM_LIKE_C DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC
#define DAVSIM_UNARY(name, Function) \
    DAVSIM_LIKE_C float name(float x) { return davsim::simt::compute<davsim::simt::Math::Function>(x); }
#define DAVSIM_BINARY(name, Function) \
    DAVSIM_LIKE_C float name(float x, float y) { return davsim::simt::compute<davsim::simt::Math::Function>(x, y); }
#define DAVSIM_ROUNDING(Result, name, Rounding) \
    DAVSIM_LIKE_C Result name(float x) { return davsim::simt::convert<Result, ROUND::Rounding>(x); }

DAVSIM_UNARY(sqrtf, Sqrt)
DAVSIM_UNARY(rsqrtf, Rsqrt)
DAVSIM_UNARY(cbrtf, Cbrt)
DAVSIM_UNARY(rcbrtf, Rcbrt)
DAVSIM_UNARY(expf, Exp)
DAVSIM_UNARY(exp2f, Exp2)
DAVSIM_UNARY(exp10f, Exp10)
DAVSIM_UNARY(expm1f, Expm1)
DAVSIM_UNARY(logf, Log)
DAVSIM_UNARY(log2f, Log2)
DAVSIM_UNARY(log10f, Log10)
DAVSIM_UNARY(log1pf, Log1p)
DAVSIM_UNARY(logbf, Logb)
DAVSIM_UNARY(sinf, Sin)
DAVSIM_UNARY(cosf, Cos)
DAVSIM_UNARY(tanf, Tan)
DAVSIM_UNARY(sinpif, SinPi)
DAVSIM_UNARY(cospif, CosPi)
DAVSIM_UNARY(tanpif, TanPi)
DAVSIM_UNARY(asinf, Asin)
DAVSIM_UNARY(acosf, Acos)
DAVSIM_UNARY(atanf, Atan)
DAVSIM_UNARY(sinhf, Sinh)
DAVSIM_UNARY(coshf, Cosh)
DAVSIM_UNARY(tanhf, Tanh)
DAVSIM_UNARY(asinhf, Asinh)
DAVSIM_UNARY(acoshf, Acosh)
DAVSIM_UNARY(atanhf, Atanh)
DAVSIM_UNARY(erff, Erf)
DAVSIM_UNARY(erfcf, Erfc)
DAVSIM_UNARY(erfcxf, Erfcx)
DAVSIM_UNARY(erfinvf, ErfInv)
DAVSIM_UNARY(erfcinvf, ErfcInv)
DAVSIM_UNARY(normcdff, NormCdf)
DAVSIM_UNARY(normcdfinvf, NormCdfInv)
DAVSIM_UNARY(tgammaf, Tgamma)
DAVSIM_UNARY(lgammaf, Lgamma)
DAVSIM_UNARY(cyl_bessel_i0f, BesselI0)
DAVSIM_UNARY(cyl_bessel_i1f, BesselI1)

DAVSIM_BINARY(fmaxf, Max)
DAVSIM_BINARY(fminf, Min)
DAVSIM_BINARY(fdividef, Divide)
DAVSIM_BINARY(fmodf, Fmod)
DAVSIM_BINARY(remainderf, Remainder)
DAVSIM_BINARY(nextafterf, NextAfter)
DAVSIM_BINARY(hypotf, Hypot)
DAVSIM_BINARY(rhypotf, Rhypot)
DAVSIM_BINARY(powf, Pow)
DAVSIM_BINARY(atan2f, Atan2)

DAVSIM_ROUNDING(float, floorf, F)
DAVSIM_ROUNDING(float, ceilf, C)
DAVSIM_ROUNDING(float, truncf, Z)
DAVSIM_ROUNDING(float, roundf, A)
DAVSIM_ROUNDING(float, rintf, R)
DAVSIM_ROUNDING(float, nearbyintf, R)
DAVSIM_ROUNDING(long, lroundf, A)
DAVSIM_ROUNDING(long, lrintf, R)
DAVSIM_ROUNDING(long long, llroundf, A)
DAVSIM_ROUNDING(long long, llrintf, R)

DAVSIM_LIKE_C float fabsf(float x) { return __builtin_fabsf(x); }
DAVSIM_LIKE_C float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
DAVSIM_LIKE_C float copysignf(float x, float y) { return __builtin_copysignf(x, y); }
DAVSIM_LIKE_C float fdimf(float x, float y) { return x <= y ? 0 : x - y; }

DAVSIM_LIKE_C bool isnan(float x) { return __builtin_isnan(x); }
DAVSIM_LIKE_C bool isinf(float x) { return __builtin_isinf(x); }
DAVSIM_LIKE_C bool isfinite(float x) { return __builtin_isfinite(x); }
DAVSIM_LIKE_C int signbit(float x) { return signbitf(x); }

DAVSIM_LIKE_C float ldexpf(float x, int exponent) { return davsim::simt::scaled(x, exponent); }
DAVSIM_LIKE_C float scalbnf(float x, int exponent) { return davsim::simt::scaled(x, exponent); }
DAVSIM_LIKE_C float scalblnf(float x, long exponent) { return davsim::simt::scaled(x, exponent); }
DAVSIM_LIKE_C int ilogbf(float x) { return davsim::simt::exponent_of(x); }

DAVSIM_LIKE_C float norm3df(float a, float b, float c) { return davsim::simt::length(a, b, c); }
DAVSIM_LIKE_C float norm4df(float a, float b, float c, float d) { return davsim::simt::length(a, b, c, d); }
DAVSIM_LIKE_C float rnorm3df(float a, float b, float c) { return 1 / davsim::simt::length(a, b, c); }
DAVSIM_LIKE_C float rnorm4df(float a, float b, float c, float d) { return 1 / davsim::simt::length(a, b, c, d); }

template <typename Float>
DAVSIM_INTRINSIC float normf(int count, Float* values) {
    return davsim::simt::length_of_array(count, values);
}
template <typename Float>
DAVSIM_INTRINSIC float rnormf(int count, Float* values) {
    return 1 / normf(count, values);
}

// Results may go to a variable, to UB or to GM. Each has a plain form too, or the C library's would be a better match.
template <typename Sin, typename Cos>
DAVSIM_INTRINSIC void sincosf(float x, Sin* sin, Cos* cos) {
    davsim::simt::sincos(x, *sin, *cos);
}
DAVSIM_LIKE_C void sincosf(float x, float* sin, float* cos) { davsim::simt::sincos(x, *sin, *cos); }

template <typename Sin, typename Cos>
DAVSIM_INTRINSIC void sincospif(float x, Sin* sin, Cos* cos) {
    davsim::simt::sincospi(x, *sin, *cos);
}

template <typename Float>
DAVSIM_INTRINSIC float modff(float x, Float* whole) {
    return davsim::simt::split_at_point(x, *whole);
}
DAVSIM_LIKE_C float modff(float x, float* whole) { return davsim::simt::split_at_point(x, *whole); }

template <typename Int>
DAVSIM_INTRINSIC float frexpf(float x, Int* exponent) {
    return davsim::simt::split_exponent(x, *exponent);
}
DAVSIM_LIKE_C float frexpf(float x, int* exponent) { return davsim::simt::split_exponent(x, *exponent); }

template <typename Int>
DAVSIM_INTRINSIC float remquof(float x, float y, Int* quotient) {
    return davsim::simt::divide(x, y, *quotient);
}
DAVSIM_LIKE_C float remquof(float x, float y, int* quotient) { return davsim::simt::divide(x, y, *quotient); }

// min and max are built in, and the C library has abs, labs and llabs.
DAVSIM_INTRINSIC unsigned umax(unsigned x, unsigned y) { return max(x, y); }
DAVSIM_INTRINSIC unsigned umin(unsigned x, unsigned y) { return min(x, y); }
DAVSIM_INTRINSIC long long llmax(long long x, long long y) { return max(x, y); }
DAVSIM_INTRINSIC long long llmin(long long x, long long y) { return min(x, y); }
DAVSIM_INTRINSIC unsigned long long ullmax(unsigned long long x, unsigned long long y) { return max(x, y); }
DAVSIM_INTRINSIC unsigned long long ullmin(unsigned long long x, unsigned long long y) { return min(x, y); }

#undef DAVSIM_LIKE_C
#undef DAVSIM_UNARY
#undef DAVSIM_BINARY
#undef DAVSIM_ROUNDING
