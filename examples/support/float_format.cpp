// Encodes and decodes floating-point formats by their definition, with no bit tricks to share a mistake with davsim.
#include "float_format.h"

#include <algorithm>
#include <cmath>

namespace example {
namespace {

int least_exponent(const FloatFormat& format) { return 2 - (1 << (format.exponent_bits - 1)); }
uint32_t sign_bit(const FloatFormat& format) { return 1U << (format.exponent_bits + format.fraction_bits); }
uint32_t infinity_code(const FloatFormat& format) { return sign_bit(format) - (1U << format.fraction_bits); }

}  // namespace

uint32_t FloatFormat::encode(double value) const {
    if (std::isnan(value)) return sign_bit(*this) - 1;
    const uint32_t sign = std::signbit(value) ? sign_bit(*this) : 0;
    const double magnitude = std::min(std::abs(value), has_infinity ? 2 * largest : largest);
    const int exponent = std::max(std::ilogb(magnitude), least_exponent(*this));
    // Codes count steps upwards from zero, so a carry out of the fraction lands on the next binade.
    const auto steps = static_cast<uint32_t>(std::nearbyint(std::ldexp(magnitude, fraction_bits - exponent)));
    const uint32_t code = (static_cast<uint32_t>(exponent - least_exponent(*this)) << fraction_bits) + steps;
    return sign | (has_infinity ? std::min(code, infinity_code(*this)) : code);
}

double FloatFormat::decode(uint32_t code) const {
    const uint32_t unsigned_code = code % sign_bit(*this);
    const int binade = std::max(static_cast<int>(unsigned_code >> fraction_bits) - 1, 0);
    const uint32_t steps = unsigned_code - (static_cast<uint32_t>(binade) << fraction_bits);
    double magnitude = std::ldexp(steps, least_exponent(*this) + binade - fraction_bits);
    if (magnitude > largest) magnitude = has_infinity && unsigned_code == infinity_code(*this) ? INFINITY : NAN;
    return code == unsigned_code ? magnitude : -magnitude;
}

}  // namespace example
