#include "runtime/host/operator/plan/inference.h"

#include <algorithm>

#include "runtime/host/operator/names.h"
#include "runtime/host/operator/plan/combination.h"
#include "runtime/host/operator/plan/refusal.h"

namespace davsim::op {
namespace {

struct OpenOutput {
    const Port* port;
    Operand* tensor;
    size_t place;  // among its port's
    size_t index;  // among all outputs
};

template <typename Part>
std::vector<OpenOutput> outputs_without(std::optional<Part> Operand::* part, Call& call) {
    const gert::ComputeNodeInfo node = call.node();
    std::vector<OpenOutput> open;
    for (size_t port = 0; port < call.outputs.size(); ++port) {
        Argument& output = call.outputs[port];
        for (size_t place = 0; place < output.tensors.size(); ++place) {
            if (output.tensors[place].*part) continue;
            open.push_back({output.port, &output.tensors[place], place, node.outputs.index_of(port, place)});
        }
    }
    return open;
}

// The tensor whose memory an output with an input's name takes, if there is one.
const Operand* overwritten_by(const OpenOutput& output, const Call& call) {
    for (const Argument& input : call.inputs) {
        if (input.port->spec.name == output.port->spec.name && output.place < input.tensors.size())
            return &input.tensors[output.place];
    }
    return nullptr;
}

template <typename Context>
void run_inference(const Progress& progress, const char* part, ge::graphStatus (*infer)(Context*), Context& context) {
    ge::graphStatus status = ge::GRAPH_SUCCESS;
    progress.run(part, [&] { status = infer(&context); });
    if (status != ge::GRAPH_SUCCESS) refuse("the {} of {} refuses this call", part, context.GetNodeType());
}

// Where the combinations leave one type, that is the only one with a kernel, whatever the inference says.
void take_sole_types(Call& call, const std::vector<size_t>& fitting) {
    for (const OpenOutput& output : outputs_without(&Operand::type, call)) {
        if (type_names_in(*output.port, fitting).size() == 1) output.tensor->type = output.port->types[fitting[0]];
    }
}

void infer_types(Call& call, const Progress& progress) {
    const std::vector<OpenOutput> open = outputs_without(&Operand::type, call);
    if (open.empty() || call.definition.functions->infer_types == nullptr) return;
    gert::ComputeNodeInfo node = call.node();
    gert::InferDataTypeContext context(node);
    run_inference(progress, "type inference", call.definition.functions->infer_types, context);
    for (const OpenOutput& output : open) {
        const ge::DataType type = context.GetOutputDataType(output.index);
        if (type != ge::DT_UNDEFINED) output.tensor->type = type;
    }
}

bool is_known(const Lengths& lengths) {
    return std::ranges::all_of(lengths, [](int64_t length) { return length >= 0; });
}

Lengths followed_shape(const Call& call, const OpenOutput& output) {
    const PortSpec& port = output.port->spec;
    if (port.shape_follows.empty())
        refuse("{} has no shape inference, so the output {} needs a shape", call.definition.spec.type, port.name);
    const std::vector<Operand>& tensors = call.inputs[followed_input(call.definition, port.shape_follows)].tensors;
    if (output.place >= tensors.size())
        refuse("the output {} needs a shape, since the call has no {} for it to follow", port.name, port.shape_follows);
    return *tensors[output.place].shape;
}

Lengths largest_shape(Call& call, const OpenOutput& output, const Progress& progress) {
    if (const auto infer = call.definition.functions->infer_shape_ranges) {
        gert::ComputeNodeInfo node = call.node();
        gert::InferShapeRangeContext context(node);
        run_inference(progress, "shape inference", infer, context);
        const gert::Shape* most = context.GetOutputShapeRange(output.index)->GetMax();
        if (most != nullptr && !most->IsScalar() && is_known(lengths_of(*most))) return lengths_of(*most);
    }
    refuse("the shape inference of {} leaves {} open, so that output needs a shape: the largest that it may have",
           call.definition.spec.type, output.port->spec.name);
}

}  // namespace

size_t settle_types(Call& call, const Progress& progress) {
    take_sole_types(call, fitting_combinations(call));
    infer_types(call, progress);
    take_sole_types(call, fitting_combinations(call));
    for (const OpenOutput& output : outputs_without(&Operand::type, call)) {
        if (const Operand* input = overwritten_by(output, call)) output.tensor->type = input->type;
    }
    const std::vector<size_t> fitting = fitting_combinations(call);
    take_sole_types(call, fitting);
    if (const std::vector<OpenOutput> open = outputs_without(&Operand::type, call); !open.empty()) {
        refuse("{} does not infer the type of {}, so that output needs one: {}", call.definition.spec.type,
               open[0].port->spec.name, listed(type_names_in(*open[0].port, fitting), "or"));
    }
    for (Argument* argument : call.arguments()) {
        for (Operand& tensor : argument->tensors)
            tensor.format = tensor.format.value_or(argument->port->formats[fitting[0]]);
    }
    return fitting[0];
}

void settle_shapes(Call& call, const Progress& progress) {
    const std::vector<OpenOutput> open = outputs_without(&Operand::shape, call);
    if (open.empty()) return;
    const auto infer = call.definition.functions->infer_shapes;
    gert::ComputeNodeInfo node = call.node();
    gert::InferShapeContext context(node);
    if (infer != nullptr) run_inference(progress, "shape inference", infer, context);
    for (const OpenOutput& output : open) {
        const Operand* input = overwritten_by(output, call);
        if (input != nullptr && (infer == nullptr || !is_plain(*output.tensor->format))) {
            output.tensor->shape = input->shape;
            if (!output.tensor->origin_shape) output.tensor->origin_shape = input->origin_shape;
            continue;
        }
        if (!is_plain(*output.tensor->format)) {
            refuse("the output {} needs the shape with which {} stores it", output.port->spec.name,
                   format_name(*output.tensor->format));
        }
        const Lengths lengths =
            infer != nullptr ? lengths_of(*context.GetOutputShape(output.index)) : followed_shape(call, output);
        output.tensor->shape = is_known(lengths) ? lengths : largest_shape(call, output, progress);
    }
}

}  // namespace davsim::op
