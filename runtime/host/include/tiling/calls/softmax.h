// Tilings and temporary space of the softmax family. `space` is the bytes of temporary space that the call will get.
#pragma once

#include "tiling/calls/types.h"

namespace AscendC {

uint32_t GetLogSoftMaxMaxTmpSize(TensorShape shape, uint32_t type_size, bool reuse_source);
uint32_t GetLogSoftMaxMinTmpSize(TensorShape shape, uint32_t type_size, bool reuse_source);
void LogSoftMaxTilingFunc(TensorShape shape, uint32_t type_size, uint32_t space, optiling::LogSoftMaxTiling& tiling);

#ifndef DAVSIM_VENDOR_DECLARES_TILING
davsim::tiling::TmpSize GetSoftMaxMaxTmpSize, GetSoftMaxMinTmpSize;
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space, optiling::SoftMaxTiling& tiling);
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space, tiling::SoftMaxTiling& tiling);
bool IsBasicBlockInSoftMax(optiling::SoftMaxTiling& tiling, uint32_t type_size = 2);
bool IsBasicBlockInSoftMax(tiling::SoftMaxTiling& tiling, uint32_t type_size = 2);

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool front, bool reuse_source);
uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& shape, uint32_t type_size, bool front, bool reuse_source);
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                           optiling::SoftMaxTiling& tiling, bool front = false);
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space, tiling::SoftMaxTiling& tiling,
                           bool front = false);

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool update, bool reuse_source);
uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& shape, uint32_t type_size, bool update, bool reuse_source);
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space,
                            optiling::SoftMaxTiling& tiling, bool update = false);
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t space, tiling::SoftMaxTiling& tiling,
                            bool update = false);

// `sum_type_size` is that of the rows' maxima and sums.
uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, bool update,
                                     bool basic_block = false, bool unbroadcast = false);
uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, bool update,
                                     bool basic_block = false, bool unbroadcast = false);
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t space,
                              optiling::SoftMaxTiling& tiling, bool update, bool basic_block = false,
                              bool unbroadcast = false);
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t space,
                              tiling::SoftMaxTiling& tiling, bool update, bool basic_block = false,
                              bool unbroadcast = false);

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t& max,
                                    uint32_t& min, bool update, bool basic_block = false);
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t space,
                              optiling::SoftMaxTiling& tiling, bool update, bool basic_block = false);
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t type_size, uint32_t sum_type_size, uint32_t space,
                              tiling::SoftMaxTiling& tiling, bool update, bool basic_block = false);
#endif

}  // namespace AscendC
