// MxQuant: each 32 columns of x's last dimension become fp8 or fp4 elements that share one power-of-two scale.
#include "register/op_def_registry.h"

namespace ops {

class MxQuant : public OpDef {
public:
    // The lists are read down their columns: each is one combination of types.
    explicit MxQuant(const char* name) : OpDef(name) {
        const std::vector<ge::Format> plain(5, ge::FORMAT_ND);
        Input("x")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_BF16, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT16})
            .Format(plain);
        Output("y")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT8_E4M3FN, ge::DT_FLOAT8_E4M3FN, ge::DT_FLOAT8_E4M3FN, ge::DT_FLOAT4_E2M1,
                       ge::DT_FLOAT4_E2M1})
            .Format(plain);
        Output("scale").ParamType(REQUIRED).DataType(std::vector<ge::DataType>(5, ge::DT_FLOAT8_E8M0)).Format(plain);
        Attr("dst_type").AttrType(OPTIONAL).Int(ge::DT_FLOAT8_E4M3FN);
        Attr("scale_rule").AttrType(OPTIONAL).String("ocp");
        AICore().AddConfig("ascend950");
    }
};

OP_ADD(MxQuant);

}  // namespace ops
