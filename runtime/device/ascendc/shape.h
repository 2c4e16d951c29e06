// The shape that a tensor may carry for its user. No call of this library reads it.
#pragma once

#include <ascendc/require.h>
#include <kernel_tiling/data_format.h>

// A kernel may define this lower, to make its tensors smaller.
#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

struct ShapeInfo {
    ShapeInfo() = default;
    __aicore__ ShapeInfo(uint8_t dimensions, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(dimensions, sizes, dimensions, sizes, format) {}

    __aicore__ ShapeInfo(uint8_t dimensions, const uint32_t sizes[], uint8_t original_dimensions,
                         const uint32_t original_sizes[], DataFormat format)
        : shapeDim(dimensions), originalShapeDim(original_dimensions), dataFormat(format) {
        detail::require(dimensions <= K_MAX_SHAPE_DIM && original_dimensions <= K_MAX_SHAPE_DIM,
                        "ShapeInfo: a shape has at most K_MAX_SHAPE_DIM dimensions, which is %d", K_MAX_SHAPE_DIM);
        for (uint8_t i = 0; i < dimensions; ++i) shape[i] = sizes[i];
        for (uint8_t i = 0; i < original_dimensions; ++i) originalShape[i] = original_sizes[i];
    }

    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    uint32_t shape[K_MAX_SHAPE_DIM] = {};
    uint32_t originalShape[K_MAX_SHAPE_DIM] = {};
    DataFormat dataFormat = DataFormat::ND;
};

__aicore__ inline int GetShapeSize(const ShapeInfo& info) {
    int size = 1;
    for (uint8_t i = 0; i < info.shapeDim; ++i) size *= static_cast<int>(info.shape[i]);
    return size;
}

namespace detail {

// Costs a tensor that has no shape one store, and not one for each field.
class OptionalShape {
public:
    __aicore__ OptionalShape() {}

    __aicore__ ShapeInfo get() const { return is_set_ ? info_ : ShapeInfo(); }
    __aicore__ void set(const ShapeInfo& info) {
        info_ = info;
        is_set_ = true;
    }

private:
    bool is_set_ = false;
    union {
        ShapeInfo info_;
    };
};

}  // namespace detail
}  // namespace AscendC
