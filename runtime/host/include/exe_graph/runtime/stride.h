// The steps along a view's axes, in elements.
#pragma once

#include "exe_graph/runtime/shape.h"

namespace gert {

struct Stride {
    static constexpr size_t kMaxDimNum = Shape::kMaxDimNum;

    Stride() = default;
    Stride(const std::initializer_list<int64_t>& steps) : steps_(steps) {}

    size_t GetDimNum() const { return steps_.GetDimNum(); }
    void SetDimNum(size_t count) { steps_.SetDimNum(count); }
    int64_t GetStride(size_t axis) const { return steps_.GetDim(axis); }
    void SetStride(size_t axis, int64_t step) { steps_.SetDim(axis, step); }
    const int64_t& operator[](size_t axis) const { return steps_[axis]; }
    int64_t& operator[](size_t axis) { return steps_[axis]; }

    Stride& AppendStride(int64_t step) {
        steps_.AppendDim(step);
        return *this;
    }

    bool operator==(const Stride& other) const { return steps_ == other.steps_; }
    bool operator!=(const Stride& other) const { return steps_ != other.steps_; }

private:
    Shape steps_;
};

}  // namespace gert
