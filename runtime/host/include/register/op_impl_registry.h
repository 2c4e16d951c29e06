// Registers an operator's host functions: IMPL_OP_OPTILING(Add).Tiling(plan).
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "exe_graph/runtime/tiling_parse_context.h"
#include "graph/ascend_string.h"
#include "graph/c_types.h"
#include "register/attribute_value.h"
#include "register/register_types.h"

using UINT32 = uint32_t;

namespace davsim::op {

// All that the sources have registered for one operator.
struct Functions {
    ge::graphStatus (*infer_shapes)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*infer_shape_ranges)(gert::InferShapeRangeContext*) = nullptr;
    ge::graphStatus (*infer_types)(gert::InferDataTypeContext*) = nullptr;
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
    void* (*new_compile_info)() = nullptr;
    std::vector<int32_t> value_dependent_inputs;
    std::vector<int32_t> computed_shapes;
    std::vector<Attribute> private_attributes;
};

Functions& functions_of(const char* type);

}  // namespace davsim::op

namespace gert {

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
public:
    using InferShapeKernelFunc = UINT32 (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = UINT32 (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = UINT32 (*)(InferDataTypeContext*);
    using TilingKernelFunc = UINT32 (*)(TilingContext*);
    using TilingParseFunc = UINT32 (*)(TilingParseContext*);
    using GenSimplifiedKeyKernelFunc = UINT32 (*)(TilingContext*, ge::char_t*);

    explicit OpImplRegisterV2(const char* type) : functions_(&davsim::op::functions_of(type)) {}

    OpImplRegisterV2& InferShape(InferShapeKernelFunc function);
    OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc function);
    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function);
    OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();
    // Every tiling gets the same room for its data.
    OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t most_bytes = 0);

    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc function) {
        functions_->parse = function;
        functions_->new_compile_info = []() -> void* { return new CompileInfo(); };
        return *this;
    }

    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs);
    // The tiling runs on the host, wherever else it could.
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                                 std::initializer_list<TilingPlacement> places = {});
    OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> outputs);

    OpImplRegisterV2& PrivateAttr(const char* name, bool value);
    OpImplRegisterV2& PrivateAttr(const char* name, int64_t value);
    OpImplRegisterV2& PrivateAttr(const char* name, float value);
    OpImplRegisterV2& PrivateAttr(const char* name, const char* value);
    OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<int64_t>& value);
    OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<float>& value);

    // It picks one of the kernels that a package has built ahead, and davsim builds the one that is needed.
    OpImplRegisterV2& GenSimplifiedKey(GenSimplifiedKeyKernelFunc /*function*/) { return *this; }

private:
    OpImplRegisterV2& add_private(const char* name, davsim::op::AttributeValue value);

    davsim::op::Functions* functions_;
};

using OpImplKernelRegistry = OpImplRegisterV2;

}  // namespace gert

#define IMPL_OP(type) static ::gert::OpImplRegisterV2 VAR_UNUSED DAVSIM_REGISTRATION = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
#define DEVICE_IMPL_OP_OPTILING(type) IMPL_OP(type)
