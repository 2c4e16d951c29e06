// Each function reduces its operand to a short range, and sums a series there.
#include "isa/threads/elementary.h"

#include <cmath>
#include <numbers>

namespace davsim::isa::portable {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

// The sum of x^n / (first + step * n)! for n below Terms.
template <int First, int Step, int Terms>
double factorial_series(double x) {
    struct Coefficients {
        double of[Terms];
    };
    static constexpr Coefficients kCoefficients = [] {
        Coefficients table{};
        for (int term = 0; term < Terms; ++term) {
            double factorial = 1;
            for (int factor = 2; factor <= First + Step * term; ++factor) factorial *= factor;
            table.of[term] = 1 / factorial;
        }
        return table;
    }();
    double sum = 0;
    for (int term = Terms - 1; term >= 0; --term) sum = sum * x + kCoefficients.of[term];
    return sum;
}

// 1 + x/3 + x^2/5 + ..., for |x| up to 0.04. Times s, it is atanh(s) at x = s^2, and atan(s) at x = -s^2.
double odd_series(double x) {
    double sum = 0;
#pragma GCC unroll 12
    for (int odd = 23; odd > 0; odd -= 2) sum = sum * x + 1.0 / odd;
    return sum;
}

double log1p_near_zero(double x) {
    const double s = x / (2 + x);
    return 2 * s * odd_series(s * s);
}

// A positive, finite number is 2^exponent times e^log.
struct Logarithm {
    int exponent = 0;
    double log;

    explicit Logarithm(double x) {
        double fraction = std::frexp(x, &exponent);
        if (fraction < std::numbers::sqrt2 / 2) {
            fraction *= 2;
            --exponent;
        }
        log = log1p_near_zero(fraction - 1);
    }
};

bool has_finite_log(double x) { return x > 0 && x < kInf; }
double extreme_log(double x) { return x == 0 ? -kInf : x < 0 ? kNan : x; }

// For an angle of `quadrant` right angles and `rest` radians, of which there are at most pi / 4.
SineAndCosine turned(double quadrant, double rest) {
    const double sin = rest * factorial_series<1, 2, 9>(-rest * rest), cos = factorial_series<0, 2, 9>(-rest * rest);
    switch (static_cast<int>(quadrant) & 3) {
        case 0: return {sin, cos};
        case 1: return {cos, 0 - sin};
        case 2: return {0 - sin, -cos};
        default: return {-cos, sin + 0};
    }
}

// For x from 0 to 1. Each step halves the angle.
double small_atan(double x) {
    for (int step = 0; step < 2; ++step) x /= 1 + std::sqrt(1 + x * x);
    return 4 * x * odd_series(-x * x);
}

}  // namespace

double exp(double x) {
    if (!(std::abs(x) < 750)) return x < 0 ? 0 : x * kInf;
    constexpr double kLn2High = 0x1.62e42feep-1, kLn2Low = 0x1.a39ef35793c76p-33;  // n times the first is exact
    const double n = std::rint(x / ln2);
    return std::ldexp(factorial_series<0, 1, 14>(x - n * kLn2High - n * kLn2Low), static_cast<int>(n));
}

double expm1(double x) { return std::abs(x) < ln2 / 2 ? x * factorial_series<1, 1, 13>(x) : exp(x) - 1; }

double log(double x) {
    if (!has_finite_log(x)) return extreme_log(x);
    const Logarithm parts(x);
    return parts.exponent * ln2 + parts.log;
}

double log2(double x) {
    if (!has_finite_log(x)) return extreme_log(x);
    const Logarithm parts(x);
    return parts.exponent + parts.log / ln2;
}

double log1p(double x) { return std::abs(x) < 0.25 ? log1p_near_zero(x) : log(1 + x); }

double pow(double x, double y) {
    if (x == 1 || y == 0 || (x == -1 && std::isinf(y))) return 1;
    if (x < 0 && std::isfinite(x) && y != std::floor(y)) return kNan;
    const double magnitude = y == 2 ? x * x : exp(y * log(std::abs(x)));  // a square is often a tie
    return std::abs(std::fmod(y, 2)) == 1 ? std::copysign(magnitude, x) : magnitude;
}

SineAndCosine sincos(float radians) {
    if (!std::isfinite(radians)) return {kNan, kNan};
    if (std::abs(radians) < pi / 4) return turned(0, radians);
    // 2 / pi in digits of 24 bits, whose products with a float are exact. Whole turns are dropped from each.
    constexpr double kDigits[] = {0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD,
                                  0xC0DB62, 0x95993C, 0x439041, 0xFE5163};
    double scaled = radians, quadrant = 0, rest = 0;
    for (const double digit : kDigits) {
        scaled *= 0x1p-24;
        const double product = scaled * digit;
        rest += product - 4 * std::rint(product / 4);
        const double whole = std::rint(rest);
        quadrant += whole;
        rest -= whole;
        if (std::abs(scaled) < 0x1p-80) break;
    }
    return turned(quadrant, rest * (pi / 2));
}

SineAndCosine sincospi(double half_turns) {
    if (!std::isfinite(half_turns)) return {kNan, kNan};
    const double reduced = std::fmod(half_turns, 2), quadrant = std::rint(2 * reduced);
    SineAndCosine result = turned(quadrant, (reduced - quadrant / 2) * pi);
    if (result.sin == 0) result.sin = std::copysign(0, half_turns);
    return result;
}

double atan2(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return kNan;
    const double rise = std::abs(y), run = std::abs(x);
    double angle = pi / 4;
    if (rise == 0) {
        angle = 0;
    } else if (rise < run) {
        angle = small_atan(rise / run);
    } else if (rise > run) {
        angle = pi / 2 - small_atan(run / rise);
    }
    return std::copysign(std::signbit(x) ? pi - angle : angle, y);
}

}  // namespace davsim::isa::portable
