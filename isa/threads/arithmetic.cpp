#include "isa/threads/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "isa/base/fault.h"
#include "isa/formats/convert.h"
#include "isa/formats/float_layout.h"
#include "isa/formats/types.h"
#include "isa/threads/elementary.h"

namespace davsim::isa {
namespace {

namespace p = portable;

float value_of(Type type, uint32_t code) { return type == Type::F32 ? std::bit_cast<float>(code) : decode(type, code); }

uint32_t code_of(float value) { return std::isnan(value) ? kF32.nan : std::bit_cast<uint32_t>(value); }

// Rounds to odd a number that exceeds `nearest` by `error`. Rounding that to a narrower type is then as good as
// rounding the number itself.
template <typename Bits, typename Float>
Float to_odd(Float nearest, double error) {
    if (error == 0 || !std::isfinite(nearest)) return nearest;
    const bool went_outwards = std::signbit(nearest) != std::signbit(error);
    return std::bit_cast<Float>((std::bit_cast<Bits>(nearest) - (went_outwards ? 1 : 0)) | 1);
}

// The product of two floats is exact, and Knuth's two-sum finds what the sum loses.
double fused_multiply_add(double a, double b, double c) {
    const double product = a * b, sum = product + c, part = sum - product;
    return to_odd<uint64_t>(sum, (product - (sum - part)) + (c - part));
}

double larger(double a, double b) { return std::isnan(a) || a < b || (a == b && std::signbit(a)) ? b : a; }
double smaller(double a, double b) { return -larger(-a, -b); }
double length(double a, double b) { return std::isinf(a) || std::isinf(b) ? INFINITY : std::sqrt(a * a + b * b); }
double cube_root(double x) { return std::copysign(p::exp(p::log(std::abs(x)) / 3), x); }
double tangent(p::SineAndCosine angle) { return angle.sin / angle.cos; }

double evaluate(ThreadMath function, double a, double b, double c) {
    using enum ThreadMath;
    using namespace std::numbers;
    const double size = std::abs(a);
    switch (function) {
        case Add: return a + b;
        case Subtract: return a - b;
        case Multiply: return a * b;
        case Divide: return a / b;
        case Fma: return fused_multiply_add(a, b, c);
        case Negate: return -a;
        case Abs: return size;
        case Max: return larger(a, b);
        case Min: return smaller(a, b);
        case MaxOrNan: return std::isunordered(a, b) ? NAN : larger(a, b);
        case MinOrNan: return std::isunordered(a, b) ? NAN : smaller(a, b);
        case Fmod: return std::fmod(a, b);
        case Remainder: return std::remainder(a, b);
        case NextAfter: return std::nextafter(static_cast<float>(a), static_cast<float>(b));
        case Ldexp: return std::ldexp(a, static_cast<int>(std::clamp(b, -400.0, 400.0)));
        case Logb: return std::logb(a);
        case Sqrt: return std::sqrt(a);
        case Rsqrt: return 1 / std::sqrt(a);
        case Cbrt: return cube_root(a);
        case Rcbrt: return 1 / cube_root(a);
        case Hypot: return length(a, b);
        case Rhypot: return 1 / length(a, b);
        case Exp: return p::exp(a);
        case Exp2: return p::exp(a * ln2);
        case Exp10: return p::exp(a * ln10);
        case Expm1: return p::expm1(a);
        case Log: return p::log(a);
        case Log2: return p::log2(a);
        case Log10: return p::log(a) / ln10;
        case Log1p: return p::log1p(a);
        case Pow: return p::pow(a, b);
        case Sin: return p::sincos(static_cast<float>(a)).sin;
        case Cos: return p::sincos(static_cast<float>(a)).cos;
        case Tan: return tangent(p::sincos(static_cast<float>(a)));
        case SinPi: return p::sincospi(a).sin;
        case CosPi: return p::sincospi(a).cos;
        case TanPi: return tangent(p::sincospi(a));
        case Asin: return p::atan2(a, std::sqrt((1 - a) * (1 + a)));
        case Acos: return p::atan2(std::sqrt((1 - a) * (1 + a)), a);
        case Atan: return p::atan2(a, 1);
        case Atan2: return p::atan2(a, b);
        case Sinh: return std::copysign(p::expm1(size) - p::expm1(-size), a) / 2;
        case Cosh: return (p::exp(a) + p::exp(-a)) / 2;
        case Tanh: return std::copysign(1 / (1 + 2 / p::expm1(2 * size)), a);
        case Asinh: return std::isinf(a) ? a : std::copysign(p::log1p(size + a * a / (1 + length(1, a))), a);
        case Acosh: return a < 1 ? NAN : p::log1p(a - 1 + std::sqrt((a - 1) * (a + 1)));
        case Atanh: return std::copysign(p::log1p(2 * size / (1 - size)), a) / 2;
        case Erf: return p::erf(a);
        case Erfc: return p::erfc(a);
        case Erfcx: return p::erfcx(a);
        case ErfInv: return p::erfinv(a);
        case ErfcInv: return p::erfcinv(a);
        case NormCdf: return p::erfc(-a / sqrt2) / 2;
        case NormCdfInv: return 0 - sqrt2 * p::erfcinv(2 * a);
        case Tgamma: return p::tgamma(a);
        case Lgamma: return p::lgamma(a);
        case BesselI0: return p::bessel_i(0, a);
        case BesselI1: return p::bessel_i(1, a);
    }
    throw Fault(FaultKind::Unsupported, "davsim does not know this function of SIMT code");
}

// The manual says of these that they take and give f32 and bf16 subnormals as zeros.
bool flushes_subnormals(ThreadMath function) {
    using enum ThreadMath;
    switch (function) {
        case Divide:
        case Sqrt:
        case Rsqrt:
        case Hypot:
        case Rhypot:
        case Exp:
        case Exp2:
        case Exp10:
        case Expm1:
        case Pow:
        case Atan2:
        case Erfc:
        case Erfcx: return true;
        default: return false;
    }
}

// Whether to take the next magnitude up, when `rest` of a step from 0 to 1 lies beyond the one that is kept.
bool rounds_outwards(Rounding rounding, bool negative, bool kept_is_odd, double rest) {
    switch (rounding) {
        case Rounding::NearestEven: return rest > 0.5 || (rest == 0.5 && kept_is_odd);
        case Rounding::NearestAway: return rest >= 0.5;
        case Rounding::Floor: return rest > 0 && negative;
        case Rounding::Ceil: return rest > 0 && !negative;
        case Rounding::Truncate: return false;
        case Rounding::Odd: return rest > 0 && !kept_is_odd;
        default: throw Fault(FaultKind::Unsupported, "only a conversion to hif8 has this rounding mode");
    }
}

float whole_number(float value, Rounding rounding) {
    const float size = std::abs(value);
    if (!(size < 0x1p23F)) return value;
    const auto kept = static_cast<uint32_t>(size);
    const bool outwards = rounds_outwards(rounding, value < 0, kept % 2 != 0, size - static_cast<float>(kept));
    return std::copysign(static_cast<float>(kept + (outwards ? 1 : 0)), value);
}

float from_integer(Type type, uint64_t bits, Rounding rounding) {
    const uint32_t unused = 64 - bits_of(type);
    const bool negative = is_signed_integer(type) && static_cast<int64_t>(bits << unused) < 0;
    const uint64_t size = (negative ? 0 - bits : bits) << unused >> unused;
    const int dropped = std::max(40 - std::countl_zero(size), 0);
    const uint64_t step = uint64_t{1} << dropped, kept = size >> dropped;
    const double rest = static_cast<double>(size & (step - 1)) / static_cast<double>(step);
    const bool outwards = rounds_outwards(rounding, negative, kept % 2 != 0, rest);
    const float rounded = static_cast<float>(kept + (outwards ? 1 : 0)) * static_cast<float>(step);
    return negative ? -rounded : rounded;
}

// It always saturates, and NaN gives 0.
uint64_t to_integer(Type type, float whole) {
    const uint64_t all = ~uint64_t{0} >> (64 - bits_of(type)), most = is_signed_integer(type) ? all >> 1 : all;
    if (std::isnan(whole) || (whole < 0 && !is_signed_integer(type))) return 0;
    if (std::abs(whole) >= static_cast<double>(most) + 1) return whole > 0 ? most : most + 1;
    return whole < 0 ? static_cast<uint64_t>(static_cast<int64_t>(whole)) & all : static_cast<uint64_t>(whole);
}

}  // namespace

uint32_t thread_math(ThreadMath function, Type type, uint32_t a, uint32_t b, uint32_t c, Ctrl ctrl) {
    const bool flushes = flushes_subnormals(function);  // no f16 is small enough to be affected
    const auto flushed = [flushes](float x) { return flushes && std::abs(x) < 0x1p-126F ? std::copysign(0.0F, x) : x; };
    const auto operand = [&](uint32_t code) { return code == 0 ? 0 : flushed(value_of(type, code)); };
    const double exact = evaluate(function, operand(a), operand(b), operand(c));
    const auto nearest = static_cast<float>(exact);
    if (type == Type::F32) return code_of(flushed(nearest));
    return encode(type, flushed(to_odd<uint32_t>(nearest, exact - nearest)), Rounding::NearestEven,
                  type == Type::F16 && ctrl.half_arithmetic_saturates());
}

uint64_t thread_convert(Type to, Type from, Rounding rounding, Saturation saturation, uint64_t bits, Ctrl ctrl) {
    float value = is_integer(from) ? from_integer(from, bits, to == Type::F32 ? rounding : Rounding::Odd)
                                   : value_of(from, static_cast<uint32_t>(bits));
    if (is_integer(to)) return to_integer(to, whole_number(value, rounding));
    if (to == from) value = whole_number(value, rounding);
    if (to == Type::F32) return code_of(value);
    // Where the range does not shrink, the instruction has no say.
    const bool keeps_range = to == from || bits_of(from) == 8 || (from == Type::F16 && to == Type::BF16);
    const bool saturate = keeps_range ? !ctrl.bit(Ctrl::kFloatsOverflow) : ctrl.float_cast_saturates(saturation);
    return encode(to, value, rounding, saturate, ctrl.fp8_keeps_nan(), from == Type::F16);
}

}  // namespace davsim::isa
