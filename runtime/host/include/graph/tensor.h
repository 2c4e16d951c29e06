// The graph engine's shape, which tiling functions take, and its description of a tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/types.h"

namespace ge {

class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

    size_t GetDimNum() const { return dims_.size(); }
    std::vector<int64_t> GetDims() const { return dims_; }
    // 0 for an axis that the shape lacks.
    int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }

    graphStatus SetDim(size_t axis, int64_t length) {
        if (axis >= dims_.size()) return GRAPH_FAILED;
        dims_[axis] = length;
        return GRAPH_SUCCESS;
    }

    // The count of elements: UNKNOWN_DIM if an axis is unknown, and 0 with no axes or if the count overflows.
    int64_t GetShapeSize() const {
        int64_t count = dims_.empty() ? 0 : 1;
        for (const int64_t length : dims_) {
            if (length < 0) return UNKNOWN_DIM;
            if (__builtin_mul_overflow(count, length, &count)) return 0;
        }
        return count;
    }

private:
    std::vector<int64_t> dims_;
};

class TensorDesc {
public:
    TensorDesc() = default;
    explicit TensorDesc(const Shape& shape, Format format = FORMAT_ND, DataType type = DT_FLOAT)
        : shape_(shape.GetDims()), format_(format), type_(type) {}

    Shape GetShape() const { return shape_; }
    Shape GetOriginShape() const { return shape_; }
    Format GetFormat() const { return format_; }
    Format GetOriginFormat() const { return format_; }
    DataType GetDataType() const { return type_; }

private:
    Shape shape_;
    Format format_ = FORMAT_ND;
    DataType type_ = DT_FLOAT;
};

}  // namespace ge
