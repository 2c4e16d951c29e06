// y = scale * sum(x) + bias in its first `count` elements, and zero in the rest unless the scale is negative.
// `calls` goes up by one.
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"

namespace ops {

class Accumulate : public OpDef {
public:
    explicit Accumulate(const char* name) : OpDef(name) {
        Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("count").ParamType(REQUIRED).DataType({ge::DT_INT64}).Format({ge::FORMAT_ND}).ValueDepend(REQUIRED);
        Input("calls").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).InitValue(0);
        Output("calls").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Attr("scale").AttrType(OPTIONAL).Float(1.0F);
        AICore().AddConfig("ascend950");
    }
};

OP_ADD(Accumulate);

BEGIN_TILING_DATA_DEF(AccumulateTiling)
TILING_DATA_FIELD_DEF(uint32_t, terms);
TILING_DATA_FIELD_DEF(uint32_t, count);
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Accumulate, AccumulateTiling)

static ge::graphStatus infer_shape(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = *context->GetDynamicInputShape(0, 0);
    *context->GetOutputShape(1) = *context->GetRequiredInputShape(2);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus plan(gert::TilingContext* context) {
    const int64_t count = *context->GetRequiredInputTensor(1)->GetData<int64_t>();
    if (count < 0) return ge::GRAPH_FAILED;
    AccumulateTiling data;
    data.set_terms(context->GetIrInputInstanceInfo(0)->GetInstanceNum());
    data.set_count(count);
    data.set_scale(*context->GetAttrs()->GetAttrPointer<float>(0));
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
    context->SetBlockDim(count == 0 ? 0 : 1);
    context->SetTilingKey(7);
    context->SetNeedAtomic(data.get_scale() >= 0);
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Accumulate).InferShape(infer_shape);
IMPL_OP_OPTILING(Accumulate).Tiling(plan).TilingInputsDataDependency({1});

}  // namespace ops
