// The host tiling library: the platform queries, the matmul tilers, and what the other high-level calls need.
#pragma once

// Programs count on getting these from the toolkit's header.
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "tiling/matmul/bmm_tiling.h"
#include "tiling/matmul/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tiling_calls.h"

#ifdef DAVSIM_OPERATOR_HOST
// Operators count on these too. Beside a kernel, its library defines them.
namespace AscendC {
constexpr uint32_t BLOCK_CUBE = 16;
constexpr uint32_t ONE_BLK_SIZE = 32;
}  // namespace AscendC
#endif
