// A tensor as host code sees it. It has values only if the operator says that it depends on them.
#pragma once

#include "exe_graph/runtime/storage_format.h"
#include "exe_graph/runtime/storage_shape.h"

namespace gert {

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing };

class Tensor : public CompileTimeTensorDesc {
public:
    Tensor() = default;
    Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
        : Tensor(shape, format, kOnDeviceHbm, type, nullptr) {}
    Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement /*place*/, ge::DataType type,
           void* values)
        : shape_(shape), values_(values) {
        SetDataType(type);
        SetOriginFormat(format.GetOriginFormat());
        SetStorageFormat(format.GetStorageFormat());
    }

    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
    Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
    Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }

    // In elements and in bytes, as stored.
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }

    TensorPlacement GetPlacement() const { return values_ == nullptr ? kOnDeviceHbm : kOnHost; }
    const void* GetAddr() const { return values_; }
    void* GetAddr() { return values_; }
    void SetAddr(void* values) { values_ = values; }

    template <typename T>
    const T* GetData() const {
        return static_cast<const T*>(values_);
    }
    template <typename T>
    T* GetData() {
        return static_cast<T*>(values_);
    }

private:
    StorageShape shape_;
    void* values_ = nullptr;
};

}  // namespace gert
