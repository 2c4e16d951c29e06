// Functions for operands that fit a float, good to about 1e-14. Hosts' libraries differ in their last bits, so these
// use only operations that IEEE 754 defines exactly. Special values are as in C.
#pragma once

#include <limits>

namespace davsim::isa::portable {

inline constexpr double kInf = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

double exp(double x);
double expm1(double x);
double log(double x);
double log2(double x);
double log1p(double x);
double pow(double x, double y);

struct SineAndCosine {
    double sin, cos;
};

SineAndCosine sincos(float radians);
SineAndCosine sincospi(double half_turns);
double atan2(double y, double x);

double erf(double x);
double erfc(double x);
double erfcx(double x);  // e^(x^2) erfc(x)
double erfinv(double y);
double erfcinv(double y);
double lgamma(double x);
double tgamma(double x);
double bessel_i(int order, double x);  // of order 0 or 1

}  // namespace davsim::isa::portable
