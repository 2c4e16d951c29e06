// Quantizes to an MX format one element at a time.
#include "mx_reference.h"

#include <algorithm>
#include <cmath>

namespace example {
namespace {

constexpr int kScaleBias = 127;
constexpr int kNanScale = 255;

int scale_code(const float* group, size_t count, const FloatFormat& format, ScaleRule rule) {
    float largest = 0;
    for (size_t i = 0; i < count; ++i) {
        if (std::isnan(group[i])) return kNanScale;
        largest = std::max(largest, std::abs(group[i]));
    }
    if (rule == ScaleRule::Ocp) {
        const int exponent = std::clamp(std::ilogb(largest), -kScaleBias, kScaleBias + 1);  // 0 and infinity
        return std::max(exponent - std::ilogb(format.largest) + kScaleBias, 0);
    }
    // The device multiplies by a reciprocal in fp32, which decides cases next to a power of two.
    const float ratio = largest * (1.0F / static_cast<float>(format.largest));
    const double exponent = std::ceil(std::log2(static_cast<double>(ratio)));
    return static_cast<int>(std::clamp<double>(exponent, -kScaleBias, kScaleBias)) + kScaleBias;
}

}  // namespace

MxMatrix mx_reference(const std::vector<float>& x, size_t cols, const FloatFormat& format, ScaleRule rule) {
    const bool is_fp4 = format.exponent_bits + format.fraction_bits == 3;
    MxMatrix result;
    for (size_t row = 0; row < x.size(); row += cols) {
        for (size_t first = 0; first < cols; first += kMxGroup) {
            const float* group = &x[row + first];
            const size_t count = std::min<size_t>(kMxGroup, cols - first);
            const int scale = scale_code(group, count, format, rule);
            result.scales.push_back(scale);
            for (size_t i = 0; i < count; ++i) {
                const double scaled = scale == kNanScale ? NAN : std::ldexp(double{group[i]}, kScaleBias - scale);
                const uint32_t code = format.encode(scaled);
                if (is_fp4 && i % 2 == 1) {
                    result.elements.back() |= code << 4;
                } else {
                    result.elements.push_back(code);
                }
            }
        }
    }
    return result;
}

}  // namespace example
