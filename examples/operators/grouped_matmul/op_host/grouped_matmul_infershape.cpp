// The shape and type of GroupedMatmul's output.
#include "../../refusal.h"
#include "register/op_impl_registry.h"

namespace ops {
namespace {

ge::graphStatus infer_shape(gert::InferShapeContext* context) {
    const gert::Shape &a = *context->GetInputShape(0), &b = *context->GetInputShape(1);
    if (a.GetDimNum() != 2 || b.GetDimNum() != 3) return example::refuse("a must be [m, k], and b [groups, n, k]");
    *context->GetOutputShape(0) = gert::Shape({a.GetDim(0), b.GetDim(1)});
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus infer_type(gert::InferDataTypeContext* context) { return context->SetOutputDataType(0, ge::DT_BF16); }

}  // namespace

IMPL_OP_INFERSHAPE(GroupedMatmul).InferShape(infer_shape).InferDataType(infer_type);

}  // namespace ops
