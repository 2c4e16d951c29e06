// The methods with which a definition is built.
#include "register/op_def.h"

#include <algorithm>

namespace ops {
namespace {

using davsim::op::AttributeType;

// A second mention of a name goes on with what the first began.
template <typename Part>
Part& find_or_add(std::list<Part>& parts, const char* name) {
    const auto found = std::ranges::find_if(parts, [&](const Part& part) { return part.spec().name == name; });
    return found == parts.end() ? parts.emplace_back(name) : *found;
}

}  // namespace

OpParamDef& OpParamDef::ParamType(Option presence) {
    spec_.presence = presence;
    return *this;
}

OpParamDef& OpParamDef::DataType(std::vector<ge::DataType> types) {
    spec_.types = {.values = std::move(types)};
    return *this;
}

OpParamDef& OpParamDef::DataTypeList(std::vector<ge::DataType> types) {
    spec_.types = {.values = std::move(types), .combines_freely = true};
    return *this;
}

OpParamDef& OpParamDef::Format(std::vector<ge::Format> formats) {
    spec_.formats = {.values = std::move(formats)};
    return *this;
}

OpParamDef& OpParamDef::FormatList(std::vector<ge::Format> formats) {
    spec_.formats = {.values = std::move(formats), .combines_freely = true};
    return *this;
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) spec_.types = {.follows = input};
    if (what == FollowType::ALL || what == FollowType::FORMAT) spec_.formats = {.follows = input};
    if (what == FollowType::ALL || what == FollowType::SHAPE) spec_.shape_follows = input;
    return *this;
}

OpParamDef& OpParamDef::To(ge::DataType type) { return DataTypeList({type}); }

OpParamDef& OpParamDef::To(const char* input) { return Follow(input, FollowType::DTYPE); }

OpParamDef& OpParamDef::ValueDepend(Option /*dependence*/, DependScope /*scope*/) {
    spec_.is_value_dependent = true;
    return *this;
}

OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
    spec_.has_computed_shape = true;
    return *this;
}

OpParamDef& OpParamDef::InitValue(uint64_t zero) { return InitValue(ScalarVar(ScalarType::UINT64, zero)); }

OpParamDef& OpParamDef::InitValue(const ScalarVar& value) { return InitValue(std::vector{value}); }

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
    spec_.initial = values;
    return *this;
}

OpAttrDef& OpAttrDef::AttrType(Option presence) {
    spec_.is_required = presence == REQUIRED;
    return *this;
}

OpAttrDef& OpAttrDef::Bool() { return set({.type = AttributeType::Bool}, false); }
OpAttrDef& OpAttrDef::Bool(bool value) { return set({.type = AttributeType::Bool, .integers = {value}}, true); }

OpAttrDef& OpAttrDef::Int() { return set({.type = AttributeType::Int}, false); }
OpAttrDef& OpAttrDef::Int(int64_t value) { return set({.type = AttributeType::Int, .integers = {value}}, true); }

OpAttrDef& OpAttrDef::Float() { return set({.type = AttributeType::Float}, false); }
OpAttrDef& OpAttrDef::Float(float value) { return set({.type = AttributeType::Float, .floats = {value}}, true); }

OpAttrDef& OpAttrDef::String() { return set({.type = AttributeType::String}, false); }
OpAttrDef& OpAttrDef::String(const char* value) { return set({.type = AttributeType::String, .text = value}, true); }

OpAttrDef& OpAttrDef::ListBool() { return set({.type = AttributeType::ListBool}, false); }
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& value) {
    return set({.type = AttributeType::ListBool, .integers = {value.begin(), value.end()}}, true);
}

OpAttrDef& OpAttrDef::ListInt() { return set({.type = AttributeType::ListInt}, false); }
OpAttrDef& OpAttrDef::ListInt(std::vector<int64_t> value) {
    return set({.type = AttributeType::ListInt, .integers = std::move(value)}, true);
}

OpAttrDef& OpAttrDef::ListFloat() { return set({.type = AttributeType::ListFloat}, false); }
OpAttrDef& OpAttrDef::ListFloat(std::vector<float> value) {
    return set({.type = AttributeType::ListFloat, .floats = std::move(value)}, true);
}

OpAttrDef& OpAttrDef::ListListInt() { return set({.type = AttributeType::ListListInt}, false); }
OpAttrDef& OpAttrDef::ListListInt(std::vector<std::vector<int64_t>> value) {
    return set({.type = AttributeType::ListListInt, .lists = std::move(value)}, true);
}

OpAttrDef& OpAttrDef::set(davsim::op::AttributeValue value, bool is_default) {
    spec_.value = std::move(value);
    spec_.has_default = is_default;
    return *this;
}

OpParamDef& OpAICoreConfig::Input(const char* name) { return find_or_add(spec_.ports.inputs, name); }

OpParamDef& OpAICoreConfig::Output(const char* name) { return find_or_add(spec_.ports.outputs, name); }

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
    spec_.settings[key] = value;
    return *this;
}

OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
    gert::OpImplRegisterV2(spec_->type.c_str()).Tiling(function);
    return *this;
}

OpAICoreDef& OpAICoreDef::LaunchWithZeroEleOutputTensors(bool launches) {
    spec_->launches_when_empty = launches;
    return *this;
}

OpAICoreDef& OpAICoreDef::SetCheckSupport(optiling::OP_CHECK_FUNC function) {
    check_support_ = function;
    return *this;
}

void OpAICoreDef::AddConfig(const char* chip, const OpAICoreConfig& config) { spec_->chips[chip] = config.spec(); }

OpParamDef& OpDef::Input(const char* name) { return find_or_add(spec_.ports.inputs, name); }

OpParamDef& OpDef::Output(const char* name) { return find_or_add(spec_.ports.outputs, name); }

OpAttrDef& OpDef::Attr(const char* name) { return find_or_add(spec_.attributes, name); }

OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
    gert::OpImplRegisterV2(spec_.type.c_str()).InferShape(function);
    return *this;
}

OpDef& OpDef::SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function) {
    gert::OpImplRegisterV2(spec_.type.c_str()).InferShapeRange(function);
    return *this;
}

OpDef& OpDef::SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
    gert::OpImplRegisterV2(spec_.type.c_str()).InferDataType(function);
    return *this;
}

OpDef& OpDef::FormatMatchMode(FormatCheckOption option) {
    spec_.has_strict_formats = option == FormatCheckOption::STRICT;
    return *this;
}

OpMC2Def& OpDef::MC2() {
    spec_.communicates = true;
    return mc2_;
}

}  // namespace ops
