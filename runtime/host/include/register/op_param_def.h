// The inputs, outputs and attributes of an operator's definition.
#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "graph/ascend_string.h"
#include "register/attribute_value.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    ScalarVar() = default;
    template <typename Number>
    ScalarVar(ScalarType type, Number value) : scalar_type(type), number(value) {}

    ScalarType scalar_type = ScalarType::UINT64;
    long double number = 0;  // holds any 64-bit integer
};

}  // namespace ops

namespace davsim::op {

// A port's types or formats.
template <typename Value>
struct Choices {
    std::vector<Value> values = {};
    bool combines_freely = false;  // with all that other ports have, and not by position
    std::string follows = {};      // the input that decides instead
};

// An input or an output, as the definition states it.
struct PortSpec {
    std::string name;
    ops::Option presence = ops::REQUIRED;
    Choices<ge::DataType> types = {};
    Choices<ge::Format> formats = {};
    std::string shape_follows = {};
    bool is_value_dependent = false;
    bool has_computed_shape = false;
    std::vector<ops::ScalarVar> initial = {};  // none, one, or one for each type
};

}  // namespace davsim::op

namespace ops {

class OpParamDef {
public:
    explicit OpParamDef(const char* name) : spec_{name} {}

    OpParamDef& ParamType(Option presence);
    OpParamDef& DataType(std::vector<ge::DataType> types);
    OpParamDef& DataTypeList(std::vector<ge::DataType> types);
    OpParamDef& Format(std::vector<ge::Format> formats);
    OpParamDef& FormatList(std::vector<ge::Format> formats);
    OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
    OpParamDef& To(ge::DataType type);
    OpParamDef& To(const char* input);
    OpParamDef& ValueDepend(Option dependence, DependScope scope = DependScope::ALL);
    OpParamDef& OutputShapeDependOnCompute();
    OpParamDef& InitValue(uint64_t zero);
    OpParamDef& InitValue(const ScalarVar& value);
    OpParamDef& InitValue(const std::vector<ScalarVar>& values);

    // These concern only what a package generates: the aclnn function, the prototype and the kernels built ahead.
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
    OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*types*/) { return *this; }
    OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*formats*/) { return *this; }
    OpParamDef& AutoContiguous() { return *this; }
    OpParamDef& IgnoreContiguous() { return *this; }
    OpParamDef& Scalar() { return *this; }
    OpParamDef& ScalarList() { return *this; }
    OpParamDef& Version(uint32_t /*version*/) { return *this; }
    OpParamDef& Comment(const char* /*text*/) { return *this; }

    const davsim::op::PortSpec& spec() const { return spec_; }

private:
    davsim::op::PortSpec spec_;
};

class OpAttrDef {
public:
    explicit OpAttrDef(const char* name) : spec_{name} {}

    OpAttrDef& AttrType(Option presence);
    OpAttrDef& Bool();
    OpAttrDef& Bool(bool value);
    OpAttrDef& Int();
    OpAttrDef& Int(int64_t value);
    OpAttrDef& Float();
    OpAttrDef& Float(float value);
    OpAttrDef& String();
    OpAttrDef& String(const char* value);
    OpAttrDef& ListBool();
    OpAttrDef& ListBool(const std::vector<bool>& value);
    OpAttrDef& ListInt();
    OpAttrDef& ListInt(std::vector<int64_t> value);
    OpAttrDef& ListFloat();
    OpAttrDef& ListFloat(std::vector<float> value);
    OpAttrDef& ListListInt();
    OpAttrDef& ListListInt(std::vector<std::vector<int64_t>> value);
    OpAttrDef& Version(uint32_t /*version*/) { return *this; }
    OpAttrDef& Comment(const char* /*text*/) { return *this; }

    ge::AscendString GetName() const { return spec_.name.c_str(); }
    bool IsRequired() const { return spec_.is_required; }

    const davsim::op::Attribute& spec() const { return spec_; }

private:
    OpAttrDef& set(davsim::op::AttributeValue value, bool is_default);

    davsim::op::Attribute spec_;
};

}  // namespace ops
