#include "kernel_operator.h"

extern "C" __global__ __aicore__ void accumulate(GM_ADDR x, GM_ADDR count, GM_ADDR calls, GM_ADDR bias, GM_ADDR y,
                                                 GM_ADDR new_calls, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(7)) {
        // A list starts with the offset of its tensors' addresses.
        const auto* terms = reinterpret_cast<__gm__ uint64_t*>(x + *reinterpret_cast<__gm__ uint64_t*>(x));
        for (uint32_t at = 0; at < data.count; ++at) {
            float sum = 0;
            for (uint32_t term = 0; term < data.terms; ++term) sum += reinterpret_cast<__gm__ float*>(terms[term])[at];
            const float offset = bias == nullptr ? 0 : reinterpret_cast<__gm__ float*>(bias)[at];
            reinterpret_cast<__gm__ float*>(y)[at] = data.scale * sum + offset;
        }
        *reinterpret_cast<__gm__ int32_t*>(new_calls) = *reinterpret_cast<__gm__ int32_t*>(calls) + 1;
        dcci(y, ENTIRE_DATA_CACHE);
    }
}
