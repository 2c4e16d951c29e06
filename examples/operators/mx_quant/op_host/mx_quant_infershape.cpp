// The shapes and types of MxQuant's outputs.
#include "../../../support/mx_reference.h"
#include "register/op_impl_registry.h"

namespace ops {
namespace {

ge::graphStatus infer_shapes(gert::InferShapeContext* context) {
    const gert::Shape& x = *context->GetInputShape(0);
    gert::Shape& scale = *context->GetOutputShape(1);
    *context->GetOutputShape(0) = x;
    scale = x;
    if (x.GetDimNum() > 0) {  // the tiling refuses a scalar
        const size_t last = x.GetDimNum() - 1;
        scale.SetDim(last, (x.GetDim(last) + example::kMxGroup - 1) / example::kMxGroup);
    }
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus infer_types(gert::InferDataTypeContext* context) {
    const int64_t dst_type = *context->GetAttrs()->GetAttrPointer<int64_t>(0);
    context->SetOutputDataType(0, static_cast<ge::DataType>(dst_type));
    return context->SetOutputDataType(1, ge::DT_FLOAT8_E8M0);
}

}  // namespace

IMPL_OP_INFERSHAPE(MxQuant).InferShape(infer_shapes).InferDataType(infer_types);

}  // namespace ops
