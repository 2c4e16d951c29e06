// What type inference reads and sets. An absent tensor's type is DT_UNDEFINED.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferDataTypeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ge::DataType GetInputDataType(size_t index) const { return type_of(input(index)); }
    ge::DataType GetRequiredInputDataType(size_t port) const { return GetInputDataType(input_index(port)); }
    ge::DataType GetOptionalInputDataType(size_t port) const { return GetInputDataType(input_index(port)); }
    ge::DataType GetDynamicInputDataType(size_t port, size_t place) const {
        return GetInputDataType(input_index(port, place));
    }
    ge::DataType GetOutputDataType(size_t index) const { return type_of(output(index)); }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
        if (output(index) == nullptr) return ge::GRAPH_PARAM_INVALID;
        output(index)->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }

private:
    static ge::DataType type_of(const Tensor* tensor) {
        return tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType();
    }
};

}  // namespace gert
