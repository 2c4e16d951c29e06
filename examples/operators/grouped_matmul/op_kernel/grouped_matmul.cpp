// GroupedMatmul's entry, which turns its arguments into a job for the shared kernel.
#include "../../../grouped_matmul/kernel.h"
#include "grouped_matmul_tiling_data.h"

extern "C" __global__ __aicore__ void grouped_matmul(GM_ADDR a, GM_ADDR b, GM_ADDR a_scales, GM_ADDR b_scales,
                                                     GM_ADDR group_rows, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
    REGISTER_TILING_DEFAULT(GroupedMatmulTilingData);
    GET_TILING_DATA(data, tiling);
    Job job{y, a, b, a_scales, b_scales, data.n, data.k, data.slots, data.groups, {}};
    for (uint32_t group = 0; group < data.groups; ++group) job.rows[group] = data.rows[group];
    multiply_groups(job, data.tile_rows);
}
