// Floating-point functions in SIMT code. The simulator computes them, so that every host gets the same bits.
#pragma once

#include <davsim/intrinsics/simt_types.h>
#include <davsim/thread_math.h>

namespace davsim::simt {

using Math = isa::ThreadMath;

// Those that the chip lacks are routines. Their lengths are estimates, for a reduction and a polynomial.
DAVSIM_INTRINSIC constexpr int instructions_of(Math function) {
    switch (function) {
        case Math::NextAfter:
        case Math::Ldexp:
        case Math::Logb:
        case Math::Rsqrt:
        case Math::Exp2:
        case Math::Exp10:
        case Math::Log2:
        case Math::Log10: return 8;
        case Math::Hypot:
        case Math::Rhypot:
        case Math::Expm1:
        case Math::Log1p:
        case Math::Pow:
        case Math::Sinh:
        case Math::Cosh:
        case Math::Tanh: return 16;
        case Math::Tgamma:
        case Math::Lgamma:
        case Math::ErfInv:
        case Math::ErfcInv:
        case Math::NormCdfInv: return 64;
        default: return function <= Math::MinOrNan ? 1 : 32;
    }
}

template <typename T>
DAVSIM_INTRINSIC T evaluate(Math function, T a, T b, T c) {
    static_assert(kHasHalves<T> || std::is_same_v<T, float>, "this takes float, half or bfloat16_t");
    return by_lanes<T>([=](int lane) {
        return davsim_thread_math(nullptr, function, kLaneType<T>, lane_bits(a, lane), lane_bits(b, lane),
                                  lane_bits(c, lane));
    });
}

template <int Count, typename T>
DAVSIM_SIMT_BUILTIN(Simple, Count)
T simple_instructions(Math function, T a, T b, T c) {
    return evaluate(function, a, b, c);
}

template <typename T>
DAVSIM_SIMT_BUILTIN(Special, 1)
T special_instruction(Math function, T a) {
    return evaluate(function, a, T(), T());
}

template <typename T>
DAVSIM_SIMT_BUILTIN(FloatDivide, 1)
T division(T a, T b) {
    return evaluate(Math::Divide, a, b, T());
}

template <Math Function, typename T>
DAVSIM_INTRINSIC T compute(T a, Plain<T> b = T(), Plain<T> c = T()) {
    if constexpr (Function == Math::Exp || Function == Math::Log || Function == Math::Sqrt) {
        return special_instruction(Function, a);
    } else if constexpr (Function == Math::Divide) {
        return division(a, b);
    } else if constexpr (Function == Math::Fma && std::is_same_v<T, float>) {
        return __builtin_fmaf(a, b, c);
    } else {
        return simple_instructions<instructions_of(Function)>(Function, a, b, c);
    }
}

}  // namespace davsim::simt

// The C library declares most of these names too, and no template would be a better match than its functions.
#define DAVSIM_UNARY(name, Function)                                   \
    DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC float name(float x) {        \
        return davsim::simt::compute<davsim::simt::Math::Function>(x); \
    }                                                                  \
    template <typename T>                                              \
    DAVSIM_INTRINSIC davsim::simt::IfHalves<T> name(T x) {             \
        return davsim::simt::compute<davsim::simt::Math::Function>(x); \
    }
#define DAVSIM_BINARY(name, Function)                                     \
    DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC float name(float x, float y) {  \
        return davsim::simt::compute<davsim::simt::Math::Function>(x, y); \
    }                                                                     \
    template <typename T>                                                 \
    DAVSIM_INTRINSIC davsim::simt::IfHalves<T> name(T x, T y) {           \
        return davsim::simt::compute<davsim::simt::Math::Function>(x, y); \
    }

DAVSIM_UNARY(__expf, Exp)
DAVSIM_UNARY(__exp, Exp)
DAVSIM_UNARY(__logf, Log)
DAVSIM_UNARY(__log, Log)
DAVSIM_UNARY(__sqrtf, Sqrt)
DAVSIM_BINARY(__powf, Pow)
DAVSIM_BINARY(__fdividef, Divide)
DAVSIM_BINARY(__fmaxf, Max)
DAVSIM_BINARY(__max, Max)
DAVSIM_BINARY(__fminf, Min)
DAVSIM_BINARY(__min, Min)

#undef DAVSIM_UNARY
#undef DAVSIM_BINARY

DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC float __fabsf(float x) { return __builtin_fabsf(x); }
DAVSIM_INTRINSIC float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
DAVSIM_INTRINSIC int signbitf(float x) { return static_cast<int>(davsim::raw_bits(x) >> 31); }

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfFloats<T> __fma(T x, davsim::Plain<T> y, davsim::Plain<T> z) {
    return davsim::simt::compute<davsim::simt::Math::Fma>(x, y, z);
}

template <typename T>
DAVSIM_SIMT_BUILTIN(Simple, 1)
davsim::simt::IfFloats<T, bool> __isnan(T x) {
    return __builtin_isnan(static_cast<float>(x));
}

template <typename T>
DAVSIM_SIMT_BUILTIN(Simple, 1)
davsim::simt::IfFloats<T, bool> __isinf(T x) {
    return __builtin_isinf(static_cast<float>(x));
}

template <typename T>
DAVSIM_SIMT_BUILTIN(Simple, 1)
davsim::simt::IfFloats<T, bool> __isfinite(T x) {
    return __builtin_isfinite(static_cast<float>(x));
}
