// What the tiling functions take. Kernels share these types, so they come from the vendor's Ascend C if it is on the
// include path. The library serves both, since their names and layouts are the same.
#pragma once

#include <cstdint>

#include "graph/tensor.h"
#include "kernel_tiling/kernel_tiling.h"
#include "tiling/platform/platform_ascendc.h"

#if __has_include(<adv_api/tiling_api.h>)
// Default arguments may be given only once, so these also declare the functions that have any.
#define DAVSIM_VENDOR_DECLARES_TILING
#include <adv_api/activation/softmax_tiling.h>
#include <adv_api/math/cos_tiling.h>
#include <adv_api/math/sin_tiling.h>
#include <adv_api/normalization/batchnorm_tiling.h>
#include <adv_api/normalization/rmsnorm_tiling.h>
#include <adv_api/reduce/reduce_tiling.h>
#include <adv_api/sort/sort_tiling_intf.h>
#include <adv_api/sort/topk_tiling.h>
#include <adv_api/transpose/transdata_tiling.h>
#else
#include "tiling/calls/configs.h"
#include "tiling/calls/tiling_data.h"
#endif

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC

// The signatures that many functions share.
namespace davsim::tiling {

using TmpSizes = void(const ge::Shape& shape, uint32_t type_size, bool reuse_source, uint32_t& max, uint32_t& min);
using PlatformTmpSizes = void(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& shape,
                              uint32_t type_size, bool reuse_source, uint32_t& max, uint32_t& min);
using PlainTmpSizes = void(const ge::Shape& shape, uint32_t type_size, uint32_t& max, uint32_t& min);
using TmpSize = uint32_t(const ge::Shape& shape, uint32_t type_size, bool reuse_source);

// Temporary space of `copies` times the input's bytes, plus `extra` bytes, is enough.
using TmpFactors = void(uint32_t type_size, uint32_t& copies, uint32_t& extra);
using PlatformTmpFactors = void(const platform_ascendc::PlatformAscendC& platform, uint32_t type_size, uint32_t& copies,
                                uint32_t& extra);

}  // namespace davsim::tiling
