// What the host tells the grouped matmul's kernel.
#pragma once

#include <cstdint>

constexpr uint32_t kBlock = 128;  // the side of a block of b, and the width of a tile of y
constexpr uint32_t kMostGroups = 16;
constexpr uint32_t kMostSteps = 32;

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
