// What GroupedMatmul's tiling tells its kernel. Both include this plain struct.
#pragma once

#include "../../../grouped_matmul/sizes.h"

struct GroupedMatmulTilingData {
    uint32_t n, k;
    uint32_t tile_rows;  // from 1 to kMostTileRows
    uint32_t slots;      // in UB: 2 for ping-pong, or 1
    uint32_t groups;
    uint32_t rows[kMostGroups];
};
