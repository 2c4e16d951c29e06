// MxQuant's entry. The build chooses the types, and the tiling's key the scale rule.
#include "../../../mx_quant.h"

#include "kernel_operator.h"

constexpr auto kFormat = ORIG_DTYPE_Y == DT_FLOAT4_E2M1 ? pto::QuantType::MXFP4_E2M1 : pto::QuantType::MXFP8;

extern "C" __global__ __aicore__ void mx_quant(GM_ADDR x, GM_ADDR y, GM_ADDR scale, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    GET_TILING_DATA(data, tiling);
    auto* source = reinterpret_cast<__gm__ DTYPE_X*>(x);
    if (TILING_KEY_IS(1)) {
        example::quantize_tiles<DTYPE_X, kFormat, pto::QuantScaleAlg::OCP>(y, scale, source, data.rows, data.cols);
    } else if (TILING_KEY_IS(2)) {
        example::quantize_tiles<DTYPE_X, kFormat, pto::QuantScaleAlg::NV>(y, scale, source, data.rows, data.cols);
    }
}
