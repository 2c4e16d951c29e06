// What shape inference reads and sets. Its shapes are origin shapes.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Shape* GetInputShape(size_t index) const { return shape_of(input(index)); }
    const Shape* GetRequiredInputShape(size_t port) const { return GetInputShape(input_index(port)); }
    const Shape* GetOptionalInputShape(size_t port) const { return GetInputShape(input_index(port)); }
    const Shape* GetDynamicInputShape(size_t port, size_t place) const {
        return GetInputShape(input_index(port, place));
    }
    Shape* GetOutputShape(size_t index) { return shape_of(output(index)); }

private:
    static Shape* shape_of(Tensor* tensor) { return tensor == nullptr ? nullptr : &tensor->MutableOriginShape(); }
};

}  // namespace gert
