// The tiling and temporary-size functions of Ascend C's high-level calls, other than matmul.
#pragma once

// Programs count on getting memcpy_s from the toolkit's headers.
#include "securec.h"
#include "tiling/calls/elementwise.h"
#include "tiling/calls/layout.h"
#include "tiling/calls/normalization.h"
#include "tiling/calls/quantization.h"
#include "tiling/calls/reduce.h"
#include "tiling/calls/softmax.h"
#include "tiling/calls/sort.h"
