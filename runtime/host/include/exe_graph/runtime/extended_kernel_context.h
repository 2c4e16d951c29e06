// What every context tells of a call. compute_node_info.h explains the indices. An absent tensor is a null pointer.
#pragma once

#include "exe_graph/runtime/compute_node_info.h"

namespace gert {

class ExtendedKernelContext {
public:
    explicit ExtendedKernelContext(ComputeNodeInfo& node) : node_(&node) {}

    const ComputeNodeInfo* GetComputeNodeInfo() const { return node_; }
    const char* GetNodeType() const { return node_->GetNodeType(); }
    const char* GetNodeName() const { return node_->GetNodeName(); }
    const RuntimeAttrs* GetAttrs() const { return node_->GetAttrs(); }
    size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t port) const { return node_->GetInputInstanceInfo(port); }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t port) const { return node_->GetOutputInstanceInfo(port); }

    const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return input(index); }
    const CompileTimeTensorDesc* GetRequiredInputDesc(size_t port) const { return input(input_index(port)); }
    const CompileTimeTensorDesc* GetOptionalInputDesc(size_t port) const { return input(input_index(port)); }
    const CompileTimeTensorDesc* GetDynamicInputDesc(size_t port, size_t place) const {
        return input(input_index(port, place));
    }
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return output(index); }

    const Tensor* GetInputTensor(size_t index) const { return input(index); }
    const Tensor* GetRequiredInputTensor(size_t port) const { return input(input_index(port)); }
    const Tensor* GetOptionalInputTensor(size_t port) const { return input(input_index(port)); }
    const Tensor* GetDynamicInputTensor(size_t port, size_t place) const { return input(input_index(port, place)); }

protected:
    size_t input_index(size_t port, size_t place = 0) const { return node_->inputs.index_of(port, place); }
    Tensor* input(size_t index) const { return davsim::op::element_or_null(node_->inputs.tensors, index); }
    Tensor* output(size_t index) const { return davsim::op::element_or_null(node_->outputs.tensors, index); }

private:
    ComputeNodeInfo* node_;
};

}  // namespace gert
