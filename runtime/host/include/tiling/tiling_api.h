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
