// The lengths of a tensor's axes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

#include "davsim/operator_prelude.h"

namespace gert {

struct Shape {
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

    Shape() = default;
    Shape(const std::initializer_list<int64_t>& lengths) {
        for (const int64_t length : lengths) AppendDim(length);
    }

    size_t GetDimNum() const { return count_; }
    void SetDimNum(size_t count) { count_ = count; }
    bool IsScalar() const { return count_ == 0; }
    void SetScalar() { count_ = 0; }

    int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? lengths_[axis] : kInvalidDimValue; }
    const int64_t& operator[](size_t axis) const { return lengths_[axis]; }
    int64_t& operator[](size_t axis) { return lengths_[axis]; }

    void SetDim(size_t axis, int64_t length) {
        if (axis < kMaxDimNum) lengths_[axis] = length;
    }

    Shape& AppendDim(int64_t length) {
        if (count_ < kMaxDimNum) lengths_[count_++] = length;
        return *this;
    }

    // The count of elements: 1 for a scalar, and kInvalidDimValue if it overflows.
    int64_t GetShapeSize() const {
        int64_t count = 1;
        for (size_t axis = 0; axis < count_; ++axis) {
            if (__builtin_mul_overflow(count, GetDim(axis), &count)) return kInvalidDimValue;
        }
        return count;
    }

    bool operator==(const Shape& other) const {
        for (size_t axis = 0; axis < count_; ++axis) {
            if (GetDim(axis) != other.GetDim(axis)) return false;
        }
        return count_ == other.count_;
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }

private:
    size_t count_ = 0;
    int64_t lengths_[kMaxDimNum] = {};
};

}  // namespace gert
