// The arithmetic of AscendC::Simt.
#pragma once

#include <ascendc/simt_routines.h>
#include <ascendc/types.h>

namespace AscendC::Simt {

enum class SatMode { NO_SAT, SAT };

namespace detail {

DAVSIM_INTRINSIC constexpr ROUND rounding_of(RoundMode mode) {
    switch (mode) {
        case RoundMode::CAST_FLOOR: return ROUND::F;
        case RoundMode::CAST_CEIL: return ROUND::C;
        case RoundMode::CAST_ROUND: return ROUND::A;
        case RoundMode::CAST_TRUNC: return ROUND::Z;
        case RoundMode::CAST_ODD: return ROUND::O;
        case RoundMode::CAST_HYBRID: return ROUND::H;
        default: return ROUND::R;
    }
}

}  // namespace detail

template <typename To, typename From, RoundMode Rounding, SatMode Saturation = SatMode::NO_SAT>
DAVSIM_INTRINSIC To Cast(From x) {
    using namespace davsim::simt;
    static_assert(!std::is_integral_v<To> || !std::is_integral_v<From>, "Cast: one of the types must be a float");
    return convert < To, detail::rounding_of(Rounding), Saturation == SatMode::SAT ? kSaturates : kOverflows > (x);
}

#define DAVSIM_ROUNDING(name, Rounding)            \
    template <typename T>                          \
    DAVSIM_INTRINSIC T name(T x) {                 \
        return Cast<T, T, RoundMode::Rounding>(x); \
    }
#define DAVSIM_UNARY(name, Function)                                   \
    template <typename T>                                              \
    DAVSIM_INTRINSIC T name(T x) {                                     \
        return davsim::simt::compute<davsim::simt::Math::Function>(x); \
    }
#define DAVSIM_BINARY(name, Function)                                     \
    template <typename T>                                                 \
    DAVSIM_INTRINSIC T name(T x, T y) {                                   \
        return davsim::simt::compute<davsim::simt::Math::Function>(x, y); \
    }

DAVSIM_ROUNDING(Floor, CAST_FLOOR)
DAVSIM_ROUNDING(Ceil, CAST_CEIL)
DAVSIM_ROUNDING(Trunc, CAST_TRUNC)
DAVSIM_ROUNDING(Round, CAST_ROUND)
DAVSIM_ROUNDING(Rint, CAST_RINT)
DAVSIM_ROUNDING(NearbyInt, CAST_RINT)

DAVSIM_UNARY(Sqrt, Sqrt)
DAVSIM_UNARY(Rsqrt, Rsqrt)
DAVSIM_UNARY(Cbrt, Cbrt)
DAVSIM_UNARY(Rcbrt, Rcbrt)
DAVSIM_UNARY(Exp, Exp)
DAVSIM_UNARY(Exp2, Exp2)
DAVSIM_UNARY(Exp10, Exp10)
DAVSIM_UNARY(Expm1, Expm1)
DAVSIM_UNARY(Log, Log)
DAVSIM_UNARY(Log2, Log2)
DAVSIM_UNARY(Log10, Log10)
DAVSIM_UNARY(Log1p, Log1p)
DAVSIM_UNARY(Logb, Logb)
DAVSIM_UNARY(Sin, Sin)
DAVSIM_UNARY(Cos, Cos)
DAVSIM_UNARY(Tan, Tan)
DAVSIM_UNARY(Sinpi, SinPi)
DAVSIM_UNARY(Cospi, CosPi)
DAVSIM_UNARY(Tanpi, TanPi)
DAVSIM_UNARY(Asin, Asin)
DAVSIM_UNARY(Acos, Acos)
DAVSIM_UNARY(Atan, Atan)
DAVSIM_UNARY(Sinh, Sinh)
DAVSIM_UNARY(Cosh, Cosh)
DAVSIM_UNARY(Tanh, Tanh)
DAVSIM_UNARY(Asinh, Asinh)
DAVSIM_UNARY(Acosh, Acosh)
DAVSIM_UNARY(Atanh, Atanh)
DAVSIM_UNARY(Erf, Erf)
DAVSIM_UNARY(Erfc, Erfc)
DAVSIM_UNARY(Erfcx, Erfcx)
DAVSIM_UNARY(Erfinv, ErfInv)
DAVSIM_UNARY(Erfcinv, ErfcInv)
DAVSIM_UNARY(Normcdf, NormCdf)
DAVSIM_UNARY(Tgamma, Tgamma)
DAVSIM_UNARY(Lgamma, Lgamma)
DAVSIM_UNARY(CylBesselI0, BesselI0)
DAVSIM_UNARY(CylBesselI1, BesselI1)

DAVSIM_BINARY(Mod, Fmod)
DAVSIM_BINARY(Remainder, Remainder)
DAVSIM_BINARY(NextAfter, NextAfter)
DAVSIM_BINARY(Hypot, Hypot)
DAVSIM_BINARY(Rhypot, Rhypot)
DAVSIM_BINARY(Pow, Pow)
DAVSIM_BINARY(Atan2, Atan2)

#undef DAVSIM_ROUNDING
#undef DAVSIM_UNARY
#undef DAVSIM_BINARY

template <typename T>
DAVSIM_INTRINSIC T Abs(T x) {
    if constexpr (std::is_integral_v<T>) {
        return x < 0 ? -x : x;
    } else {
        return davsim::simt::compute<davsim::simt::Math::Abs>(x);
    }
}

template <typename T>
DAVSIM_INTRINSIC T Max(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
        return x < y ? y : x;
    } else {
        return davsim::simt::compute<davsim::simt::Math::Max>(x, y);
    }
}

template <typename T>
DAVSIM_INTRINSIC T Min(T x, T y) {
    if constexpr (std::is_integral_v<T>) {
        return y < x ? y : x;
    } else {
        return davsim::simt::compute<davsim::simt::Math::Min>(x, y);
    }
}

template <typename T>
DAVSIM_INTRINSIC T Fma(T x, T y, T z) {
    return __fma(x, y, z);
}

template <typename T>
DAVSIM_INTRINSIC T Fdim(T x, T y) {
    return x <= y ? T() : x - y;
}

template <typename T>
DAVSIM_INTRINSIC T CopySign(T x, T y) {
    return static_cast<T>(__builtin_copysignf(x, y));
}

template <typename T>
DAVSIM_INTRINSIC bool IsNan(T x) {
    return __isnan(x);
}

template <typename T>
DAVSIM_INTRINSIC bool IsInf(T x) {
    return __isinf(x);
}

template <typename T>
DAVSIM_INTRINSIC bool IsFinite(T x) {
    return __isfinite(x);
}

template <typename T>
DAVSIM_INTRINSIC void Sincos(T x, T& sin, T& cos) {
    davsim::simt::sincos(x, sin, cos);
}

template <typename T>
DAVSIM_INTRINSIC void Sincospi(T x, T& sin, T& cos) {
    davsim::simt::sincospi(x, sin, cos);
}

template <typename T, typename Int>
DAVSIM_INTRINSIC T Frexp(T x, Int& exponent) {
    return davsim::simt::split_exponent(x, exponent);
}

template <typename T, typename Int>
DAVSIM_INTRINSIC T Ldexp(T x, Int exponent) {
    return davsim::simt::scaled(x, exponent);
}

template <typename T, typename Int>
DAVSIM_INTRINSIC T ScaLbn(T x, Int exponent) {
    return davsim::simt::scaled(x, exponent);
}

template <typename T>
DAVSIM_INTRINSIC int Ilogb(T x) {
    return davsim::simt::exponent_of(x);
}

template <typename T, typename Int>
DAVSIM_INTRINSIC T RemQuo(T x, T y, Int* quotient) {
    return davsim::simt::divide(x, y, *quotient);
}

template <typename T>
DAVSIM_INTRINSIC T Norm3d(T a, T b, T c) {
    return davsim::simt::length(a, b, c);
}

template <typename T>
DAVSIM_INTRINSIC T Norm4d(T a, T b, T c, T d) {
    return davsim::simt::length(a, b, c, d);
}

template <typename Int, typename T>
DAVSIM_INTRINSIC float Norm(Int count, T* values) {
    return davsim::simt::length_of_array(count, values);
}

template <typename T>
DAVSIM_INTRINSIC T Rnorm3d(T a, T b, T c) {
    return 1 / Norm3d(a, b, c);
}

template <typename T>
DAVSIM_INTRINSIC T Rnorm4d(T a, T b, T c, T d) {
    return 1 / Norm4d(a, b, c, d);
}

template <typename Int, typename T>
DAVSIM_INTRINSIC float Rnorm(Int count, T* values) {
    return 1 / Norm(count, values);
}

template <typename T>
DAVSIM_INTRINSIC T Brev(T x) {
    return __brev(x);
}

template <typename T>
DAVSIM_INTRINSIC int32_t Clz(T x) {
    return __clz(x);
}

template <typename T>
DAVSIM_INTRINSIC int32_t Popc(T x) {
    return __popc(x);
}

template <typename T>
DAVSIM_INTRINSIC int32_t Ffs(T x) {
    return __ffs(x);
}

template <typename T>
DAVSIM_INTRINSIC T BytePerm(T low, T high, T selector) {
    return __byte_perm(low, high, selector);
}

template <typename T>
DAVSIM_INTRINSIC T MulHi(T x, T y) {
    if constexpr (sizeof(T) == 8) {
        return std::is_signed_v<T> ? __mul64hi(x, y) : __umul64hi(x, y);
    } else {
        return std::is_signed_v<T> ? __mulhi(x, y) : __umulhi(x, y);
    }
}

// Divides by the number from which the host made `magic` and `shift`.
template <typename T>
DAVSIM_INTRINSIC T UintDiv(T dividend, T magic, T shift) {
    static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "UintDiv: T must be uint32_t or uint64_t");
    return (MulHi(dividend, magic) + dividend) >> shift;
}

}  // namespace AscendC::Simt
