// Reference math for MX quantization, in which each 32 columns of a row share a power-of-two scale.
#pragma once

#include <cstddef>
#include <vector>

#include "float_format.h"

namespace example {

inline constexpr uint32_t kMxGroup = 32;

enum class ScaleRule {
    Ocp,  // the group's maximum lands in the element format's top binade, where it may clip
    Nv,   // the least scale that does not clip
};

struct MxMatrix {
    std::vector<uint8_t> elements;  // fp4 packs two to a byte, the first in the low half, and each row starts a byte
    std::vector<uint8_t> scales;    // e8m0
};

// `format` is kE4m3 or kE2m1. A row's last group may be short.
MxMatrix mx_reference(const std::vector<float>& x, size_t cols, const FloatFormat& format, ScaleRule rule);

// The same with groups of 32 rows of a column. The rows are a multiple of 64, and for fp4 the columns are even. The
// scales are [rows / 64][cols][2].
MxMatrix mx_column_reference(const std::vector<float>& x, size_t cols, const FloatFormat& format, ScaleRule rule);

}  // namespace example
