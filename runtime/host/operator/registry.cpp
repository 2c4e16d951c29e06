#include "runtime/host/operator/registry.h"

#include <algorithm>

namespace davsim::op {
namespace {

struct ChipRegistration {
    std::string type;
    std::string chip;
    ops::OpAICoreConfig (*configure)();
};

struct Registry {
    std::vector<OperatorSpec (*)()> definitions;
    std::vector<ChipRegistration> chips;
    std::map<std::string, Functions> functions;
    std::map<std::string, const TilingLayout*> tiling_classes;
};

Registry& registry() {
    static Registry all;
    return all;
}

}  // namespace

bool add_definition(OperatorSpec (*define)()) {
    registry().definitions.push_back(define);
    return true;
}

bool add_chip(const char* type, const char* chip, ops::OpAICoreConfig (*configure)()) {
    registry().chips.push_back({type, chip, configure});
    return true;
}

bool add_tiling_class(const char* key, const TilingLayout& layout) {
    return registry().tiling_classes.emplace(key, &layout).second;
}

Functions& functions_of(const char* type) { return registry().functions[type]; }

std::vector<OperatorSpec> registered_operators() {
    std::vector<OperatorSpec> operators;
    for (const auto define : registry().definitions) {
        OperatorSpec spec = define();
        for (const ChipRegistration& config : registry().chips) {
            if (config.type == spec.type) spec.chips[config.chip] = config.configure().spec();
        }
        // A definition in a header is registered by each source that includes it.
        if (std::ranges::count(operators, spec.type, &OperatorSpec::type) == 0) operators.push_back(std::move(spec));
    }
    return operators;
}

const std::map<std::string, const TilingLayout*>& registered_tiling_classes() { return registry().tiling_classes; }

}  // namespace davsim::op

namespace gert {

using davsim::op::AttributeType;

InferShapeRangeContext::InferShapeRangeContext(ComputeNodeInfo& node)
    : ExtendedKernelContext(node), bounds_(2 * node.outputs.tensors.size()) {
    for (Tensor& tensor : node.inputs.tensors) {
        shapes_.emplace_back(&tensor.MutableOriginShape());
        tensors_.emplace_back(&tensor);
    }
    for (size_t i = 0; i < bounds_.size(); i += 2) outputs_.emplace_back(&bounds_[i], &bounds_[i + 1]);
}

OpImplRegisterV2& OpImplRegisterV2::InferShape(InferShapeKernelFunc function) {
    functions_->infer_shapes = function;
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferShapeRange(InferShapeRangeKernelFunc function) {
    functions_->infer_shape_ranges = function;
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferDataType(InferDataTypeKernelFunc function) {
    functions_->infer_types = function;
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
        for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
            context->SetOutputDataType(i, context->GetInputDataType(0));
        return ge::GRAPH_SUCCESS;
    });
}

OpImplRegisterV2& OpImplRegisterV2::Tiling(TilingKernelFunc function, size_t /*most_bytes*/) {
    functions_->tiling = function;
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InputsDataDependency(std::initializer_list<int32_t> inputs) {
    functions_->value_dependent_inputs.insert(functions_->value_dependent_inputs.end(), inputs);
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                                               std::initializer_list<TilingPlacement> /*places*/) {
    return InputsDataDependency(inputs);
}

OpImplRegisterV2& OpImplRegisterV2::OutputShapeDependOnCompute(std::initializer_list<int32_t> outputs) {
    functions_->computed_shapes.insert(functions_->computed_shapes.end(), outputs);
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, bool value) {
    return add_private(name, {.type = AttributeType::Bool, .integers = {value}});
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, int64_t value) {
    return add_private(name, {.type = AttributeType::Int, .integers = {value}});
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, float value) {
    return add_private(name, {.type = AttributeType::Float, .floats = {value}});
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, const char* value) {
    return add_private(name, {.type = AttributeType::String, .text = value});
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, const std::vector<int64_t>& value) {
    return add_private(name, {.type = AttributeType::ListInt, .integers = value});
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, const std::vector<float>& value) {
    return add_private(name, {.type = AttributeType::ListFloat, .floats = value});
}

OpImplRegisterV2& OpImplRegisterV2::add_private(const char* name, davsim::op::AttributeValue value) {
    auto& attributes = functions_->private_attributes;
    if (std::ranges::count(attributes, name, &davsim::op::Attribute::name) == 0)
        attributes.push_back({.name = name, .value = std::move(value), .has_default = true, .is_required = false});
    return *this;
}

}  // namespace gert
