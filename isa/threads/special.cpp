// The error, gamma and Bessel functions, from the textbooks' series and continued fractions.
#include <cmath>
#include <numbers>

#include "isa/threads/elementary.h"

namespace davsim::isa::portable {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;

constexpr double kNegligible = 0x1p-56;
constexpr double kErfTail = 2;  // where the continued fraction takes over from the series
constexpr int kNewtonSteps = 7;

bool is_pole_of_gamma(double x) { return x <= 0 && x == std::floor(x); }

// Stirling's series, once the recurrence has made x large enough for it.
double positive_lgamma(double x) {
    double product = 1;
    while (x < 16) {
        product *= x;
        x += 1;
    }
    const double r = 1 / (x * x);
    const double correction = (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 - r / 1188)))) / x;
    return (x - 0.5) * log(x) - x + log(2 * pi) / 2 + correction - log(product);
}

}  // namespace

double erf(double x) {
    if (!(std::abs(x) < kErfTail)) return std::copysign(1 - erfc(std::abs(x)), x);
    double sum = 1, term = 1;
    for (int odd = 3; term > kNegligible; odd += 2) {
        term *= 2 * x * x / odd;
        sum += term;
    }
    return 2 * inv_sqrtpi * x * exp(-x * x) * sum;
}

double erfc(double x) { return x < kErfTail ? 1 - erf(x) : exp(-x * x) * erfcx(x); }

double erfcx(double x) {
    if (x < kErfTail) return exp(x * x) * erfc(x);
    double denominator = x;
    for (int level = 60; level > 0; --level) denominator = x + level / (2 * denominator);
    return inv_sqrtpi / denominator;
}

double erfinv(double y) {
    if (!(std::abs(y) <= 0.5)) return std::copysign(erfcinv(1 - std::abs(y)), y);
    double x = y;
    for (int step = 0; step < kNewtonSteps; ++step) x -= (erf(x) - y) * exp(x * x) / (2 * inv_sqrtpi);
    return x;
}

// In the tail, Newton's method works on the logarithm, which is nearly a parabola.
double erfcinv(double y) {
    if (std::isnan(y) || y < 0 || y > 2) return kNan;
    if (y > 1.5) return -erfcinv(2 - y);
    if (y >= 0.5) return erfinv(1 - y);
    if (y == 0) return kInf;
    const double target = log(y);
    double x = std::sqrt(-target);
    for (int step = 0; step < kNewtonSteps; ++step) {
        const double scaled = erfcx(x);
        x += (log(scaled) - x * x - target) * scaled / (2 * inv_sqrtpi);
    }
    return x;
}

double lgamma(double x) {
    if (std::isinf(x) || is_pole_of_gamma(x)) return kInf;
    if (x < 0) return log(pi / std::abs(sincospi(x).sin)) - positive_lgamma(1 - x);
    // Near the zeros at 1 and 2, Stirling's terms cancel, so Taylor's series serves.
    constexpr double kZeta2 = pi * pi / 6, kZeta3 = 1.2020569031595943, kGamma = std::numbers::egamma;
    const double d = x - std::rint(x);
    if (x < 0.5 || x > 2.5 || std::abs(d) > 0x1p-12) return positive_lgamma(x);
    return d * (d * (kZeta2 / 2 - d * kZeta3 / 3) - kGamma) + (x > 1.5 ? log1p(d) : 0);
}

double tgamma(double x) {
    if (x == 0) return 1 / x;
    if (is_pole_of_gamma(x)) return kNan;
    return std::copysign(exp(lgamma(x)), x < 0 ? sincospi(x).sin : 1);
}

double bessel_i(int order, double x) {
    double term = order == 0 ? 1 : x / 2, sum = term;
    if (!(std::abs(x) < 100)) return term * std::abs(x) * kInf;  // no float holds it
    for (int k = 1; std::abs(term) > kNegligible * std::abs(sum); ++k) {
        term *= x * x / (4 * k * (k + order));
        sum += term;
    }
    return sum;
}

}  // namespace davsim::isa::portable
