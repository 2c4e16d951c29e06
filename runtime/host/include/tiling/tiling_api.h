// davsim lacks the host tiling library. Many programs include this only for the platform queries, and those build.
#pragma once

#include "tiling/platform/platform_ascendc.h"

#define DAVSIM_NO_TILING __attribute__((unavailable("davsim lacks the host tiling library")))

namespace matmul_tiling {
class DAVSIM_NO_TILING MatmulApiTiling{};
class DAVSIM_NO_TILING MultiCoreMatmulTiling{};
class DAVSIM_NO_TILING BatchMatmulTiling{};
}  // namespace matmul_tiling

#undef DAVSIM_NO_TILING
