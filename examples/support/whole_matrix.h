// Matrices of small whole numbers. Every input type of the cube holds them, and their products sum exactly in any
// order, so a result can be checked to the bit.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "float_format.h"
#include "samples.h"

namespace example {

class WholeMatrix {
public:
    static constexpr int kLargest = 7;

    // Matrices with different `variant`s differ.
    WholeMatrix(size_t rows, size_t cols, size_t variant) : cols_(cols), values_(rows * cols) {
        const std::vector<float> fractions = samples(values_.size() + variant, values_.size() + variant, 0);
        for (size_t i = 0; i < values_.size(); ++i) {
            values_[i] = static_cast<int16_t>(std::nearbyint(kLargest * fractions[i + variant]));
        }
    }

    // The sum over `count` columns, from `first` on, of this matrix's row times the other's.
    int32_t dot(size_t row, const WholeMatrix& other, size_t other_row, size_t first, size_t count) const {
        const int16_t* left = &values_[row * cols_ + first];
        const int16_t* right = &other.values_[other_row * cols_ + first];
        int32_t sum = 0;
        for (size_t i = 0; i < count; ++i) sum += left[i] * right[i];
        return sum;
    }

    // The elements in a floating-point format, or as integers if there is none.
    template <typename Code>
    std::vector<Code> encoded(const FloatFormat* format) const {
        Code codes[2 * kLargest + 1];
        for (int value = -kLargest; value <= kLargest; ++value) {
            codes[value + kLargest] = static_cast<Code>(format != nullptr ? format->encode(value) : value);
        }
        std::vector<Code> result(values_.size());
        for (size_t i = 0; i < values_.size(); ++i) result[i] = codes[values_[i] + kLargest];
        return result;
    }

private:
    size_t cols_;
    std::vector<int16_t> values_;
};

}  // namespace example
