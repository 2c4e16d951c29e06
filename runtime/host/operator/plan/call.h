// The tensors of one call, as a request states them. Planning settles what it leaves open.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/host/operator/plan/attributes.h"
#include "runtime/host/operator/plan/definition.h"

namespace davsim::op {

using Lengths = std::vector<int64_t>;

struct Operand {
    std::optional<ge::DataType> type;
    std::optional<ge::Format> format;
    std::optional<Lengths> shape;
    std::optional<ge::Format> origin_format;
    std::optional<Lengths> origin_shape;
    std::string values;

    bool is_empty() const;
};

// A port, and the tensors that the call has for it.
struct Argument {
    const Port* port;
    std::vector<Operand> tensors;
};

struct Call {
    // Refuses a request that lacks a port's tensors, or has too many.
    Call(const Definition& called, const Json& request);

    // The call as the operator's functions see it. It points into this object.
    gert::ComputeNodeInfo node();
    // The inputs, and then the outputs.
    std::vector<Argument*> arguments();

    const Definition& definition;
    std::vector<Argument> inputs;
    std::vector<Argument> outputs;
    Attributes attributes;
};

// Whether a format only names the axes, so that its elements lie as in ND.
bool is_plain(ge::Format format);

Lengths lengths_of(const gert::Shape& shape);

std::string hex_of(const void* bytes, size_t count);

}  // namespace davsim::op
