// The arithmetic that SIMT code leaves to the simulator, so that it gives the same bits on every host. Like calls.h,
// this is only ever added to. This header is C++17, because kernels include it.
#pragma once

#include <cstdint>

#include "davsim/encoding.h"
#include "davsim/site.h"

namespace davsim::isa {

// Functions of one to three floats. Most are named as in C.
enum class ThreadMath : uint32_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Fma,
    Negate,
    Abs,
    Max,  // these two prefer a number to NaN
    Min,
    MaxOrNan,
    MinOrNan,
    Fmod,
    Remainder,
    NextAfter,
    Ldexp,
    Logb,
    Sqrt,
    Rsqrt,
    Cbrt,
    Rcbrt,
    Hypot,
    Rhypot,
    Exp,
    Exp2,
    Exp10,
    Expm1,
    Log,
    Log2,
    Log10,
    Log1p,
    Pow,
    Sin,
    Cos,
    Tan,
    SinPi,
    CosPi,
    TanPi,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Erfc,
    Erfcx,
    ErfInv,
    ErfcInv,
    NormCdf,
    NormCdfInv,
    Tgamma,
    Lgamma,
    BesselI0,
    BesselI1,
};

}  // namespace davsim::isa

// Values are bits, in the low ones. Results depend only on the operands and on the CTRL of the thread that is running.
extern "C" {

// `type` is F32, F16 or BF16.
uint32_t davsim_thread_math(const davsim::isa::Site* site, davsim::isa::ThreadMath function, uint32_t type, uint32_t a,
                            uint32_t b, uint32_t c);
// The first four are two of isa::Type, an isa::Rounding and an isa::Saturation. From a float type to the same one, it
// rounds to a whole number.
uint64_t davsim_thread_convert(const davsim::isa::Site* site, uint32_t to, uint32_t from, uint32_t rounding,
                               uint32_t saturation, uint64_t bits);
}
