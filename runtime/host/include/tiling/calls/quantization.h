// Temporary space of the calls that quantize, and of those that undo it.
#pragma once

#include "tiling/calls/types.h"

namespace AscendC {

davsim::tiling::PlainTmpSizes GetAscendQuantMaxMinTmpSize, GetQuantizeMaxMinTmpSize, GetAscendDequantMaxMinTmpSize,
    GetDequantizeMaxMinTmpSize;
void GetAscendQuantTmpBufferFactorSize(uint32_t& copies, uint32_t& extra);
void GetQuantizeTmpBufferFactorSize(uint32_t& copies, uint32_t& extra);
void GetAscendDequantTmpBufferFactorSize(const TensorShape& shape, uint32_t& copies, uint32_t& extra);
void GetDequantizeTmpBufferFactorSize(const TensorShape& shape, uint32_t& copies, uint32_t& extra);

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& shape, const TensorShape& scales, bool transposed,
                                     TensorDataType from, TensorDataType to, uint32_t& max, uint32_t& min);
uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape& shape, const TensorShape& scales, bool transposed,
                                      TensorDataType from, TensorDataType to);
uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape& shape, const TensorShape& scales, bool transposed,
                                      TensorDataType from, TensorDataType to);
void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape& shape, const TensorShape& scales, bool transposed,
                                           TensorDataType from, TensorDataType to, uint32_t& copies, uint32_t& extra);

void GetAntiQuantizeMaxMinTmpSize(const TensorShape& shape, const TensorShape& scales, bool transposed,
                                  TensorDataType from, TensorDataType to, uint32_t& max, uint32_t& min);
void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& shape, const TensorShape& scales, TensorDataType from,
                                        TensorDataType to, uint32_t& copies, uint32_t& extra);

}  // namespace AscendC
