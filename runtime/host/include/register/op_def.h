// An operator's definition. What it tells only the graph engine or a package's build is accepted and has no effect.
#pragma once

#include <list>
#include <map>
#include <string>

#include "register/op_impl_registry.h"
#include "register/op_param_def.h"

namespace ge {
class Operator;
}

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator& node, ge::AscendString& result);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator& node, const ge::AscendString& config,
                                                  ge::AscendString& result);

struct OpCheckFuncHelper {
    OpCheckFuncHelper(const char* /*kind*/, const char* /*type*/, OP_CHECK_FUNC /*function*/) {}
};

}  // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

namespace davsim::op {

// Lists, since callers keep references while they add more.
struct PortSpecs {
    std::list<ops::OpParamDef> inputs;
    std::list<ops::OpParamDef> outputs;
};

struct ChipSpec {
    PortSpecs ports;  // those that differ on this chip
    std::map<std::string, std::string> settings;
};

struct OperatorSpec {
    std::string type;
    PortSpecs ports = {};
    std::list<ops::OpAttrDef> attributes = {};
    std::map<std::string, ChipSpec> chips = {};
    bool has_strict_formats = false;
    bool launches_when_empty = false;
    bool communicates = false;
};

}  // namespace davsim::op

namespace ops {

enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum HcclServerType : uint32_t { AICPU, AICORE, CCU, MAX };

class OpAICoreConfig {
public:
    OpAICoreConfig() = default;
    OpAICoreConfig(const char* /*chip*/) {}

    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);
    OpAICoreConfig& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicFormatFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& PrecisionReduceFlag(bool /*flag*/) { return *this; }

    const davsim::op::ChipSpec& spec() const { return spec_; }

private:
    davsim::op::ChipSpec spec_;
};

class OpAICoreDef {
public:
    explicit OpAICoreDef(davsim::op::OperatorSpec& spec) : spec_(&spec) {}

    OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function);
    OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches);
    void AddConfig(const char* chip, const OpAICoreConfig& config = {});

    OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC function);
    optiling::OP_CHECK_FUNC GetCheckSupport() const { return check_support_; }
    OpAICoreDef& SetOpSelectFormat(optiling::OP_CHECK_FUNC /*function*/) { return *this; }
    OpAICoreDef& SetOpSupportInfo(optiling::OP_CHECK_FUNC /*function*/) { return *this; }
    OpAICoreDef& SetOpSpecInfo(optiling::OP_CHECK_FUNC /*function*/) { return *this; }
    OpAICoreDef& SetParamGeneralize(optiling::PARAM_GENERALIZE_FUNC /*function*/) { return *this; }

private:
    davsim::op::OperatorSpec* spec_;
    optiling::OP_CHECK_FUNC check_support_ = nullptr;
};

// An implementation on a CPU, beside the one for the AI core.
class OpAICPUDef {
public:
    OpAICPUDef& Engine(const char* /*name*/) { return *this; }
    OpAICPUDef& FlagPartial(bool /*flag*/) { return *this; }
    OpAICPUDef& FlagAsync(bool /*flag*/) { return *this; }
    OpAICPUDef& ComputeCost(const char* /*cost*/) { return *this; }
    OpAICPUDef& OpKernelLib(const char* /*name*/) { return *this; }
    OpAICPUDef& KernelSo(const char* /*name*/) { return *this; }
    OpAICPUDef& FunctionName(const char* /*name*/) { return *this; }
    OpAICPUDef& UserDefined(bool /*flag*/) { return *this; }
    OpAICPUDef& ExtendCfgInfo(const char* /*key*/, const char* /*value*/) { return *this; }
};
using OpHostCPUDef = OpAICPUDef;

// An operator that uses it can be described, and is refused when it is called.
class OpMC2Def {
public:
    OpMC2Def& HcclGroup(const char* /*attribute*/) { return *this; }
    OpMC2Def& HcclGroup(const std::vector<const char*>& /*attributes*/) { return *this; }
    void HcclServerType(enum HcclServerType /*type*/, const char* /*chip*/ = nullptr) {}
};

class OpDef {
public:
    explicit OpDef(const char* type) : spec_{type} {}
    OpDef(const OpDef&) = delete;
    OpDef& operator=(const OpDef&) = delete;

    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    OpAttrDef& Attr(const char* name);
    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function);
    OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function);
    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function);
    OpDef& FormatMatchMode(FormatCheckOption option);
    OpAICoreDef& AICore() { return ai_core_; }
    OpAICPUDef& AICPU() { return cpu_; }
    OpHostCPUDef& HostCPU() { return cpu_; }
    OpMC2Def& MC2();
    OpDef& EnableFallBack() { return *this; }
    OpDef& Comment(CommentSection /*section*/, const char* /*text*/) { return *this; }

    const davsim::op::OperatorSpec& spec() const { return spec_; }

private:
    davsim::op::OperatorSpec spec_;
    OpAICoreDef ai_core_{spec_};
    OpAICPUDef cpu_;
    OpMC2Def mc2_;
};

}  // namespace ops
