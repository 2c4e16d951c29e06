// One call of an operator: its tensors and attributes.
//
// Tensors have two kinds of index. An "IR" index counts the inputs or outputs of the definition, which are called ports
// here. A plain one counts the tensors of the call, so it skips an absent input and counts each tensor of a dynamic
// port. An absent output keeps its place, since outputs have no functions that take a port.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"

namespace gert {

// Which tensors belong to a port.
class AnchorInstanceInfo {
public:
    AnchorInstanceInfo(size_t first, size_t count) : first_(first), count_(count) {}

    size_t GetInstanceStart() const { return first_; }
    size_t GetInstanceNum() const { return count_; }

private:
    size_t first_;
    size_t count_;
};

}  // namespace gert

namespace davsim::op {

template <typename List>
auto* element_or_null(List& list, size_t index) {
    return index < list.size() ? &list[index] : nullptr;
}

// The inputs or the outputs of a call.
struct Operands {
    std::vector<gert::AnchorInstanceInfo> ports;
    std::vector<gert::Tensor> tensors;

    // An index that no tensor has, if the port has fewer.
    size_t index_of(size_t port, size_t place) const {
        const bool exists = port < ports.size() && place < ports[port].GetInstanceNum();
        return exists ? ports[port].GetInstanceStart() + place : tensors.size();
    }

    bool is_given(size_t index) const {
        for (const gert::AnchorInstanceInfo& port : ports) {
            if (index - port.GetInstanceStart() < port.GetInstanceNum()) return true;
        }
        return false;
    }
};

}  // namespace davsim::op

namespace gert {

struct ComputeNodeInfo {
    const char* GetNodeType() const { return type.c_str(); }
    const char* GetNodeName() const { return type.c_str(); }
    const RuntimeAttrs* GetAttrs() const { return &attributes; }

    size_t GetIrInputsNum() const { return inputs.ports.size(); }
    size_t GetIrOutputsNum() const { return outputs.ports.size(); }
    size_t GetInputsNum() const { return inputs.tensors.size(); }
    size_t GetOutputsNum() const { return outputs.tensors.size(); }

    // All of these are null for an index past the last.
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t port) const {
        return davsim::op::element_or_null(inputs.ports, port);
    }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t port) const {
        return davsim::op::element_or_null(outputs.ports, port);
    }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const {
        return davsim::op::element_or_null(inputs.tensors, index);
    }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const {
        return davsim::op::element_or_null(outputs.tensors, index);
    }
    CompileTimeTensorDesc* MutableInputTdInfo(size_t index) const {
        return const_cast<CompileTimeTensorDesc*>(GetInputTdInfo(index));
    }
    CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const {
        return const_cast<CompileTimeTensorDesc*>(GetOutputTdInfo(index));
    }

    std::string type;
    davsim::op::Operands inputs;
    davsim::op::Operands outputs;
    RuntimeAttrs attributes;
};

}  // namespace gert
