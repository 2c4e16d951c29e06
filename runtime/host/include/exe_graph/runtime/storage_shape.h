// A tensor's shape as the caller means it (the origin), and as its format stores it.
#pragma once

#include "exe_graph/runtime/shape.h"

namespace gert {

struct StorageShape {
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& stored)
        : origin_(origin), stored_(stored) {}

    const Shape& GetShape() const { return origin_; }
    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetStorageShape() const { return stored_; }
    Shape& MutableShape() { return origin_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableStorageShape() { return stored_; }

    bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && stored_ == other.stored_; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin_;
    Shape stored_;
};

}  // namespace gert
