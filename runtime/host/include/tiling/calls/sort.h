// Temporary space of sorts, and the tiling of TopK, which works on `rows` rows of `length` elements.
#pragma once

#include "tiling/calls/types.h"

#ifndef DAVSIM_VENDOR_DECLARES_TILING
namespace AscendC {

uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t type_size);
uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t count, uint32_t type_size);
void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType value_type, TensorDataType index_type,
                          bool reuse_source, const SortConfig& config, uint32_t& max, uint32_t& min);

bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, int32_t length, int32_t rows,
                          bool reuse_source, bool given_indices, TopKMode mode, bool largest, uint32_t type_size,
                          uint32_t& max, uint32_t& min);
bool GetTopKMaxMinTmpSize(int32_t length, int32_t rows, int32_t k, bool reuse_source, bool given_indices, TopKMode mode,
                          bool largest, TensorDataType type, const TopKConfig& config, uint32_t& max, uint32_t& min);
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t length, int32_t rows, int32_t k,
                    uint32_t type_size, bool given_indices, TopKMode mode, bool largest, optiling::TopkTiling& tiling);

}  // namespace AscendC
#endif
