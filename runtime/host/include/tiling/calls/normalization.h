// Tilings and temporary space of the normalizations. `space` is the bytes of temporary space that the call will get,
// and `unpadded` is the shape before its rows were padded to 32 bytes.
#pragma once

#include "tiling/calls/types.h"

namespace AscendC {

// These take the shape {B, S, padded H, H}.
davsim::tiling::TmpSizes GetLayerNormMaxMinTmpSize, GetLayerNormGradMaxMinTmpSize, GetLayerNormGradBetaMaxMinTmpSize;
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool reuse_source,
                              optiling::LayerNormTiling& tiling);
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool reuse_source,
                               optiling::LayerNormTiling& tiling);
void GetLayerNormGradNDTilingInfo(TensorShape shape, uint32_t space, uint32_t type_size, bool reuse_source,
                                  optiling::LayerNormGradTiling& tiling);
void GetLayerNormGradBetaNDTilingInfo(TensorShape shape, uint32_t space, uint32_t type_size, bool reuse_source,
                                      optiling::LayerNormGradBetaTiling& tiling);

// These take the shape {A, R}.
void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source, bool compute_rstd,
                               bool only_output, uint32_t& max, uint32_t& min);
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool reuse_source,
                              bool compute_rstd, optiling::LayerNormSeparateTiling& tiling);
void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t gamma_type_size, uint32_t type_size,
                               bool reuse_source, bool compute_rstd, bool only_output, uint32_t& max, uint32_t& min);

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t mean_type_size,
                                   bool reuse_source, bool in_place, uint32_t& max, uint32_t& min);
davsim::tiling::TmpSizes GetWelfordFinalizeMaxMinTmpSize;

bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source, bool basic_block,
                              uint32_t& max, uint32_t& min);
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                           bool reuse_source, bool basic_block, optiling::DeepNormTiling& tiling);

void GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source, uint32_t groups,
                               uint32_t& max, uint32_t& min);
void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool reuse_source,
                              uint32_t groups, optiling::GroupNormTiling& tiling);

#ifndef DAVSIM_VENDOR_DECLARES_TILING
bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min,
                             bool basic_block = false);
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                          optiling::RmsNormTiling& tiling, bool basic_block = false);
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                          tiling::RmsNormTiling& tiling, bool basic_block = false);

bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& unpadded, uint32_t type_size,
                               bool reuse_source, uint32_t& max, uint32_t& min, bool basic_block = false);
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                              bool reuse_source, optiling::BatchNormTiling& tiling, bool basic_block = false);
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                              bool reuse_source, tiling::BatchNormTiling& tiling, bool basic_block = false);
#endif

}  // namespace AscendC
