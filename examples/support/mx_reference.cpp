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

bool is_fp4(const FloatFormat& format) { return format.exponent_bits + format.fraction_bits == 3; }

double reciprocal(int scale) { return scale == kNanScale ? NAN : std::ldexp(1.0, kScaleBias - scale); }

}  // namespace

MxMatrix mx_reference(const std::vector<float>& x, size_t cols, const FloatFormat& format, ScaleRule rule) {
    MxMatrix result;
    for (size_t row = 0; row < x.size(); row += cols) {
        for (size_t first = 0; first < cols; first += kMxGroup) {
            const float* group = &x[row + first];
            const size_t count = std::min<size_t>(kMxGroup, cols - first);
            const int scale = scale_code(group, count, format, rule);
            const double multiplier = reciprocal(scale);
            result.scales.push_back(scale);
            for (size_t i = 0; i < count; ++i) {
                const uint32_t code = format.encode(group[i] * multiplier);
                if (is_fp4(format) && i % 2 == 1) {
                    result.elements.back() |= code << 4;
                } else {
                    result.elements.push_back(code);
                }
            }
        }
    }
    return result;
}

MxMatrix mx_column_reference(const std::vector<float>& x, size_t cols, const FloatFormat& format, ScaleRule rule) {
    const size_t per_byte = is_fp4(format) ? 2 : 1;
    MxMatrix result{std::vector<uint8_t>(x.size() / per_byte), std::vector<uint8_t>(x.size() / kMxGroup)};
    for (size_t band = 0; band < x.size() / cols / kMxGroup; ++band) {
        for (size_t col = 0; col < cols; ++col) {
            const size_t first = band * kMxGroup * cols + col;
            float group[kMxGroup];
            for (size_t i = 0; i < kMxGroup; ++i) group[i] = x[first + i * cols];
            const int scale = scale_code(group, kMxGroup, format, rule);
            const double multiplier = reciprocal(scale);
            result.scales[(band / 2 * cols + col) * 2 + band % 2] = scale;
            for (size_t i = 0; i < kMxGroup; ++i) {
                result.elements[(first + i * cols) / per_byte] |= format.encode(group[i] * multiplier)
                                                                  << (col % per_byte * 4);
            }
        }
    }
    return result;
}

}  // namespace example
