// What bounds the shape of an output that only the kernel will know. An input's range holds just its own shape.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/range.h"

namespace gert {

using TensorRange = Range<Tensor>;

class InferShapeRangeContext : public ExtendedKernelContext {
public:
    explicit InferShapeRangeContext(ComputeNodeInfo& node);
    InferShapeRangeContext(const InferShapeRangeContext&) = delete;
    InferShapeRangeContext& operator=(const InferShapeRangeContext&) = delete;

    const Range<Shape>* GetInputShapeRange(size_t index) const { return davsim::op::element_or_null(shapes_, index); }
    const Range<Shape>* GetRequiredInputShapeRange(size_t port) const { return GetInputShapeRange(input_index(port)); }
    const Range<Shape>* GetOptionalInputShapeRange(size_t port) const { return GetInputShapeRange(input_index(port)); }
    const Range<Shape>* GetDynamicInputShapeRange(size_t port, size_t place) const {
        return GetInputShapeRange(input_index(port, place));
    }

    const TensorRange* GetInputTensorRange(size_t index) const { return davsim::op::element_or_null(tensors_, index); }
    const TensorRange* GetRequiredInputTensorRange(size_t port) const { return GetInputTensorRange(input_index(port)); }
    const TensorRange* GetOptionalInputTensorRange(size_t port) const { return GetInputTensorRange(input_index(port)); }
    const TensorRange* GetDynamicInputTensorRange(size_t port, size_t place) const {
        return GetInputTensorRange(input_index(port, place));
    }

    Range<Shape>* GetOutputShapeRange(size_t index) { return davsim::op::element_or_null(outputs_, index); }

private:
    std::vector<Range<Shape>> shapes_;
    std::vector<TensorRange> tensors_;
    std::vector<Shape> bounds_;  // two for each output
    std::vector<Range<Shape>> outputs_;
};

}  // namespace gert
