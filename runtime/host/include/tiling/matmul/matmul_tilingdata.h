// The host's form of TCubeTiling. The headers of this folder have the guards of asc-devkit's, so a source may name
// both.
#ifndef LIB_MATMUL_MATMUL_TILINGDATA_H
#define LIB_MATMUL_MATMUL_TILINGDATA_H

#include "register/tilingdata_base.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(TCubeTiling)
#include "kernel_tiling/cube_tiling_fields.inc"
END_TILING_DATA_DEF;
}  // namespace optiling

#endif
