// Tilings and temporary space of the calls that rearrange a tensor. `space` is the bytes of temporary space that the
// call will get.
#pragma once

#include "tiling/calls/types.h"

namespace AscendC {

davsim::tiling::PlainTmpSizes GetPadMaxMinTmpSize;
void PadTilingFunc(TensorShape shape, TensorShape unpadded, uint32_t space, uint32_t type_size,
                   optiling::PadTiling& tiling);

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& shape,
                           uint32_t type_size, uint32_t& max, uint32_t& min);
void UnPadTilingFunc(TensorShape shape, uint32_t space, uint32_t type_size, optiling::UnPadTiling& tiling);

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& from,
                               const TensorShape& to, uint32_t type_size, bool reuse_source, uint32_t& max,
                               uint32_t& min);

bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& from,
                               const TensorShape& to, TensorDataType type, const TransDataConfig& config, uint32_t& max,
                               uint32_t& min);

// `kind` is the number of a TransposeType.
void GetTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t kind, uint32_t& max,
                               uint32_t& min);
void GetTransposeTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, uint32_t kind,
                            optiling::ConfusionTransposeTiling& tiling);

// Their earlier names.
void GetConfusionTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t kind, uint32_t& max,
                                        uint32_t& min);
void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, uint32_t kind,
                                     optiling::ConfusionTransposeTiling& tiling);
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                                         optiling::ConfusionTransposeTiling& tiling);

}  // namespace AscendC
