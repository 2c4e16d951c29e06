// What the host tells the grouped matmul's kernel.
#pragma once

#include <cstdint>

#include "sizes.h"

// a_scales is [rows][steps], and b_scales [groups][n / 128][steps].
struct Job {
    __gm__ uint8_t* y;
    __gm__ uint8_t* a;
    __gm__ uint8_t* b;
    __gm__ uint8_t* a_scales;
    __gm__ uint8_t* b_scales;
    uint32_t n, k, slots, groups, rows[kMostGroups];
};

void launch_grouped_matmul(const Job& job, uint32_t blocks, void* stream);
