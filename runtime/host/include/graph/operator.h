// A node of a graph. An operator's host code names it in the functions that only the graph engine calls.
#pragma once

#ifndef DAVSIM_OPERATOR_HOST
#error "davsim has no graph engine (GE); launch the kernel with <<<>>>"
#endif

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "graph/ascend_string.h"
#include "graph/tensor.h"

namespace ge {

class Operator {
public:
    graphStatus GetName(AscendString& /*name*/) const { refuse(); }
    graphStatus GetOpType(AscendString& /*type*/) const { refuse(); }
    size_t GetInputsSize() const { refuse(); }
    size_t GetOutputsSize() const { refuse(); }
    TensorDesc GetInputDesc(uint32_t /*index*/) const { refuse(); }
    TensorDesc GetInputDesc(const std::string& /*name*/) const { refuse(); }
    TensorDesc GetInputDescByName(const char* /*name*/) const { refuse(); }
    TensorDesc GetDynamicInputDesc(const std::string& /*name*/, uint32_t /*index*/) const { refuse(); }
    TensorDesc GetOutputDesc(uint32_t /*index*/) const { refuse(); }
    TensorDesc GetOutputDesc(const std::string& /*name*/) const { refuse(); }
    TensorDesc GetOutputDescByName(const char* /*name*/) const { refuse(); }

    template <typename Value>
    graphStatus GetAttr(const std::string& /*name*/, Value& /*value*/) const {
        refuse();
    }

private:
    [[noreturn]] static void refuse() { throw std::logic_error("davsim has no graph engine (GE) for ge::Operator"); }
};

}  // namespace ge
