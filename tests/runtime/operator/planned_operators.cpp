// Host code for plan_test.py. The tilings hand back what they were shown.
#include <cstdlib>

#include "acl/acl_rt.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "base/dlog_pub.h"
#include "platform/platform_ascendc.h"
#include "platform/platform_infos_def.h"
#include "register/op_def_registry.h"
#include "tiling/matmul/matmul_tilingdata.h"

// As operators declare it for themselves.
namespace tuningtiling {
class TuningTilingDef {};
struct TuningTilingClassFactory {
    static void RegisterTilingData(const ge::AscendString& type, std::shared_ptr<TuningTilingDef> (*make)());
    static std::shared_ptr<TuningTilingDef> CreateTilingDataInstance(const ge::AscendString& type);
};
}  // namespace tuningtiling

namespace optiling {

BEGIN_TILING_DATA_DEF(Span)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF(uint16_t, length);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(SpanOp, Span)

BEGIN_TILING_DATA_DEF(QuantTiling)
TILING_DATA_FIELD_DEF(float, scale);
TILING_DATA_FIELD_DEF_STRUCT(Span, span);
TILING_DATA_FIELD_DEF_ARR(int32_t, 3, chip);
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(MXQuantV2, QuantTiling)

ASCENDC_TPL_ARGS_DECL(MXQuantV2, ASCENDC_TPL_BOOL_DECL(HAS_BIAS, 0, 1),
                      ASCENDC_TPL_UINT_DECL(MODE, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 2, 0, 2, 10, 11, 40, 30),
                      ASCENDC_TPL_DTYPE_DECL(OUT, C_DT_INT8, C_DT_FLOAT8_E4M3FN))

struct CompileInfo {
    int32_t megahertz = 0;
};

ge::graphStatus parse_quant(gert::TilingParseContext* context) {
    std::string text;
    context->GetPlatformInfo()->GetPlatformRes("AICoreSpec", "cube_freq", text);
    context->GetCompiledInfo<CompileInfo>()->megahertz = std::stoi(text);
    return std::string(context->GetAttrs()->GetStr(3)) == "fail to parse" ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

ge::graphStatus tile_quant(gert::TilingContext* context) {
    const std::string action = context->GetAttrs()->GetStr(3);
    if (action == "crash") std::abort();
    if (action == "throw") throw std::out_of_range("no such row");
    if (action == "forget") return ge::GRAPH_SUCCESS;
    dlog_info(OP, "chatter");
    if (action == "refuse") {
        dlog_error(OP, "%d is too few", 3);
        return ge::GRAPH_FAILED;
    }

    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    gert::TilingData& raw = *context->GetRawTilingData();
    QuantTiling tiling;
    if (action == "in place") tiling.SetDataPtr(raw.GetData());
    tiling.set_scale(*context->GetAttrs()->GetFloat(0));
    tiling.span.set_flag(context->GetOutputShape(1) != nullptr);
    tiling.span.set_length(context->GetOutputShape(2)->GetStorageShape().GetShapeSize());
    const int32_t chip[] = {static_cast<int32_t>(platform.GetCoreNumAic()),
                            context->GetCompileInfo<CompileInfo>()->megahertz, context->GetDeterministic()};
    tiling.set_chip(chip);
    tiling.cube.set_usedCoreNum(7);
    if (action != "in place") tiling.SaveToBuffer(raw.GetData(), raw.GetCapacity());
    raw.SetDataSize(tiling.GetDataSize());

    ASCENDC_TPL_SEL_PARAM(context, context->GetOptionalInputDesc(1) != nullptr, *context->GetAttrs()->GetInt(2),
                          context->GetOutputDesc(0)->GetDataType());
    context->GetWorkspaceSizes(1)[0] = 4096;
    context->SetScheduleMode(1);
    context->SetNeedAtomic(true);
    return context->SetBlockDim(platform.GetCoreNumAiv());
}

IMPL_OP_OPTILING(MXQuantV2).Tiling(tile_quant).TilingParse<CompileInfo>(parse_quant);

ge::graphStatus tile_echo(gert::TilingContext* context) {
    gert::TilingData& echo = *context->GetRawTilingData();
    for (size_t index = 0; index < context->GetComputeNodeInputNum(); ++index)
        echo << context->GetInputShape(index)->GetOriginShape().GetDim(0);
    const gert::Tensor& sizes = *context->GetRequiredInputTensor(2);
    echo.Append(sizes.GetData<int64_t>(), sizes.GetShapeSize());
    const gert::RuntimeAttrs& attributes = *context->GetAttrs();
    echo.Append(attributes.GetListInt(0)->GetData(), attributes.GetListInt(0)->GetSize());
    echo << *static_cast<const int64_t*>(attributes.GetListListInt(1)->Get(1)->GetData());
    echo << int64_t{static_cast<const bool*>(attributes.GetAttrPointer<gert::ContinuousVector>(2)->GetData())[1]};
    echo << *attributes.GetInt(3);
    int32_t version = 0;
    aclsysGetVersionNum("asc-devkit", &version);
    echo << int64_t{version};
    return context->SetBlockDim(1);
}

// One block, if the registry of tuned tilings gives back just what was put in.
ge::graphStatus one_block(gert::TilingContext* context) {
    using Factory = tuningtiling::TuningTilingClassFactory;
    Factory::RegisterTilingData("NonZero", [] { return std::make_shared<tuningtiling::TuningTilingDef>(); });
    return context->SetBlockDim(Factory::CreateTilingDataInstance("NonZero") &&
                                !Factory::CreateTilingDataInstance("Echo"));
}

}  // namespace optiling

namespace ops {

ge::graphStatus infer_quant_shapes(gert::InferShapeContext* context) {
    const gert::Shape& x = *context->GetInputShape(0);
    if (x.IsScalar()) return ge::GRAPH_FAILED;
    *context->GetOutputShape(0) = x;
    *context->GetOutputShape(1) = x;
    *context->GetOutputShape(2) = {x[0]};
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus infer_quant_types(gert::InferDataTypeContext* context) {
    return context->SetOutputDataType(0, *context->GetAttrs()->GetAttrPointer<ge::DataType>(1));
}

IMPL_OP_INFERSHAPE(MXQuantV2).InferShape(infer_quant_shapes).InferDataType(infer_quant_types);

struct MXQuantV2 : OpDef {
    explicit MXQuantV2(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_DOUBLE});
        Input("bias").ParamType(OPTIONAL).Follow("x", FollowType::DTYPE);
        Output("y").DataType({ge::DT_INT8, ge::DT_FLOAT8_E4M3FN, ge::DT_INT8});
        Output("mask").ParamType(OPTIONAL).DataType({ge::DT_BOOL, ge::DT_BOOL, ge::DT_BOOL});
        Output("sums").DataTypeList({ge::DT_FLOAT16}).InitValue({ScalarType::FLOAT16, 1.5});
        Attr("scale").AttrType(OPTIONAL).Float(0.1F);
        Attr("dst_type").AttrType(OPTIONAL).Int(ge::DT_INT8);
        Attr("mode").AttrType(OPTIONAL).Int(0);
        Attr("action").AttrType(OPTIONAL).String("");
        OpAICoreConfig config;
        config.Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT16, ge::DT_FLOAT});
        AICore().AddConfig("ascend950", config.ExtendCfgInfo("opFile.value", "quant_apt"));
    }
};
OP_ADD(MXQuantV2);

struct Echo : OpDef {
    explicit Echo(const char* name) : OpDef(name) {
        Input("skipped").ParamType(OPTIONAL).DataTypeList({ge::DT_INT8, ge::DT_UINT8});
        Input("list").ParamType(DYNAMIC).DataTypeList({ge::DT_FLOAT, ge::DT_BF16});
        Input("list").FormatList({ge::FORMAT_FRACTAL_NZ, ge::FORMAT_ND});
        Input("unused").ParamType(IGNORE);
        Input("sizes").ParamType(VIRTUAL).DataType({ge::DT_INT32, ge::DT_INT64}).ValueDepend(REQUIRED);
        Output("copies").ParamType(DYNAMIC).Follow("list");
        Attr("axes").ListInt();
        Attr("pads").AttrType(OPTIONAL).ListListInt({{1, 2}, {3, 4}});
        Attr("flags").AttrType(OPTIONAL).ListBool({false, true});
        AICore().SetTiling(optiling::tile_echo).AddConfig("ascend950");
    }
};
OP_ADD(Echo);
IMPL_OP(Echo).PrivateAttr("secret", int64_t{42});

struct NonZero : OpDef {
    explicit NonZero(const char* name) : OpDef(name) {
        Input("x").DataTypeList({ge::DT_FLOAT});
        Output("places").DataTypeList({ge::DT_INT32, ge::DT_INT64}).OutputShapeDependOnCompute();
        SetInferShape([](gert::InferShapeContext* context) {
            *context->GetOutputShape(0) = {-1};
            return ge::GRAPH_SUCCESS;
        });
        SetInferShapeRange([](gert::InferShapeRangeContext* context) {
            *context->GetOutputShapeRange(0)->GetMax() = {context->GetInputShapeRange(0)->GetMax()->GetShapeSize()};
            return ge::GRAPH_SUCCESS;
        });
        FormatMatchMode(FormatCheckOption::STRICT);
        AICore().SetTiling(optiling::one_block).LaunchWithZeroEleOutputTensors(true).AddConfig("ascend950");
    }
};
OP_ADD(NonZero);

struct Update : OpDef {
    explicit Update(const char* name) : OpDef(name) {
        Input("weights").DataTypeList({ge::DT_FLOAT, ge::DT_BF16});
        Output("weights").DataTypeList({ge::DT_FLOAT, ge::DT_BF16});
        AICore().SetTiling(optiling::one_block).AddConfig("ascend950");
    }
};
OP_ADD(Update);

struct Older : OpDef {
    explicit Older(const char* name) : OpDef(name) { AICore().AddConfig("ascend910b"); }
};
OP_ADD(Older);

}  // namespace ops
