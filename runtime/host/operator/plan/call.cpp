#include "runtime/host/operator/plan/call.h"

#include <algorithm>

#include "runtime/host/operator/names.h"
#include "runtime/host/operator/plan/refusal.h"

namespace davsim::op {
namespace {

gert::Shape shape_with(const Lengths& lengths) {
    gert::Shape shape;
    for (const int64_t length : lengths) shape.AppendDim(length);
    return shape;
}

std::optional<Lengths> read_shape(const Json& tensor, const char* key, const std::string& port) {
    if (tensor.value(key, Json()).is_null()) return std::nullopt;
    auto lengths = tensor[key].get<Lengths>();
    if (lengths.size() > gert::Shape::kMaxDimNum)
        refuse("{} has {} axes, and an operator takes at most {}", port, lengths.size(), gert::Shape::kMaxDimNum);
    if (std::ranges::any_of(lengths, [](int64_t length) { return length < 0; }) ||
        shape_with(lengths).GetShapeSize() < 0)
        refuse("{} cannot have the shape {}", port, tensor[key].dump());
    return lengths;
}

std::optional<ge::Format> read_format(const Json& tensor, const char* key, const std::string& port) {
    const std::string name = tensor.value(key, "");
    if (!name.empty() && !format_named(name))
        refuse("{} has the format {}, which does not exist; formats have names such as ND and FRACTAL_NZ", port, name);
    return format_named(name);
}

Operand read_operand(const Json& tensor, const std::string& port) {
    const std::string type = tensor.value("type", "");
    if (!type.empty() && !type_named(type)) refuse("{} has the type {}, which no operator takes", port, type);
    const std::string hex = tensor.value("values", "");
    std::string values;
    for (size_t i = 0; i < hex.size(); i += 2) values += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    return {.type = type_named(type),
            .format = read_format(tensor, "format", port),
            .shape = read_shape(tensor, "shape", port),
            .origin_format = read_format(tensor, "origin_format", port),
            .origin_shape = read_shape(tensor, "origin_shape", port),
            .values = values};
}

std::vector<Argument> read_arguments(const std::string& type, const std::vector<Port>& ports, const Json& lists,
                                     const char* side) {
    if (lists.size() != ports.size())
        refuse("the call has {} {}s, and {} has {}", lists.size(), side, type, ports.size());
    std::vector<Argument> arguments;
    for (const Port& port : ports) {
        const Json& tensors = lists[arguments.size()];
        if (tensors.empty() && port.spec.presence == ops::REQUIRED)
            refuse("the {} {} of {} cannot be left out", side, port.spec.name, type);
        if (tensors.size() > 1 && port.spec.presence != ops::DYNAMIC)
            refuse("the {} {} of {} is one tensor, and not a list of {}", side, port.spec.name, type, tensors.size());
        arguments.push_back({&port, {}});
        for (const Json& tensor : tensors) arguments.back().tensors.push_back(read_operand(tensor, port.spec.name));
    }
    return arguments;
}

void check_input(const PortSpec& port, const Operand& tensor) {
    if (!tensor.type || !tensor.shape) refuse("the input {} needs a type and a shape", port.name);
    if (!port.is_value_dependent) return;
    const int64_t bytes = ge::GetSizeInBytes(shape_with(*tensor.shape).GetShapeSize(), *tensor.type);
    if (static_cast<int64_t>(tensor.values.size()) < bytes) {
        refuse("the host code reads the values of {}, which take {} bytes, and the call gives {}", port.name, bytes,
               tensor.values.size());
    }
}

// FRACTAL_NZ stores a matrix as [columns / c, rows / r, r, c]. One that was padded must state its origin shape.
Lengths origin_shape_of(const Operand& tensor) {
    if (tensor.origin_shape) return *tensor.origin_shape;
    Lengths lengths = tensor.shape.value_or(Lengths());
    if (!format_name(tensor.format.value_or(ge::FORMAT_ND)).starts_with("FRACTAL_NZ") || lengths.size() < 4)
        return lengths;
    const Lengths fractals(lengths.end() - 4, lengths.end());
    lengths.resize(lengths.size() - 4);
    lengths.insert(lengths.end(), {fractals[1] * fractals[2], fractals[0] * fractals[3]});
    return lengths;
}

gert::Tensor view_of(Operand& operand, const PortSpec& port) {
    const ge::Format format = operand.format.value_or(ge::FORMAT_ND);
    gert::Tensor tensor;
    tensor.SetDataType(operand.type.value_or(ge::DT_UNDEFINED));
    tensor.SetStorageFormat(format);
    tensor.SetOriginFormat(operand.origin_format.value_or(is_plain(format) ? format : ge::FORMAT_ND));
    tensor.MutableStorageShape() = shape_with(operand.shape.value_or(Lengths()));
    tensor.MutableOriginShape() = shape_with(origin_shape_of(operand));
    if (port.is_value_dependent) tensor.SetAddr(operand.values.data());
    return tensor;
}

void add_views(Argument& argument, Operands& operands) {
    operands.ports.emplace_back(operands.tensors.size(), argument.tensors.size());
    for (Operand& tensor : argument.tensors) operands.tensors.push_back(view_of(tensor, argument.port->spec));
}

}  // namespace

bool Operand::is_empty() const { return shape && std::ranges::count(*shape, 0) > 0; }

Call::Call(const Definition& called, const Json& request)
    : definition(called),
      inputs(read_arguments(called.spec.type, called.inputs, request.at("inputs"), "input")),
      outputs(read_arguments(called.spec.type, called.outputs, request.at("outputs"), "output")),
      attributes(called, request.value("attributes", Json::object())) {
    for (const Argument& input : inputs) {
        for (const Operand& tensor : input.tensors) check_input(input.port->spec, tensor);
    }
}

gert::ComputeNodeInfo Call::node() {
    gert::ComputeNodeInfo node{
        .type = definition.spec.type, .inputs = {}, .outputs = {}, .attributes = attributes.view()};
    for (Argument& input : inputs) add_views(input, node.inputs);
    for (Argument& output : outputs) {
        add_views(output, node.outputs);
        if (output.tensors.empty() && output.port->spec.presence == ops::OPTIONAL) node.outputs.tensors.emplace_back();
    }
    return node;
}

std::vector<Argument*> Call::arguments() {
    std::vector<Argument*> all;
    for (auto* side : {&inputs, &outputs}) {
        for (Argument& argument : *side) all.push_back(&argument);
    }
    return all;
}

bool is_plain(ge::Format format) {
    constexpr ge::Format kPlain[] = {ge::FORMAT_ND,    ge::FORMAT_NCHW,  ge::FORMAT_NHWC,  ge::FORMAT_HWCN,
                                     ge::FORMAT_CHWN,  ge::FORMAT_NCDHW, ge::FORMAT_NDHWC, ge::FORMAT_DHWCN,
                                     ge::FORMAT_DHWNC, ge::FORMAT_NCL,   ge::FORMAT_NC,    ge::FORMAT_CN};
    return std::ranges::count(kPlain, format) > 0;
}

Lengths lengths_of(const gert::Shape& shape) {
    Lengths lengths(std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum));
    for (size_t axis = 0; axis < lengths.size(); ++axis) lengths[axis] = shape.GetDim(axis);
    return lengths;
}

std::string hex_of(const void* bytes, size_t count) {
    std::string hex;
    for (size_t i = 0; i < count; ++i) hex += fmt::format("{:02x}", static_cast<const uint8_t*>(bytes)[i]);
    return hex;
}

}  // namespace davsim::op
