// Temporary space of reductions and cumulative sums.
#pragma once

#include "tiling/calls/types.h"

namespace davsim::tiling {
using ReduceTmpSizes = void(const ge::Shape& shape, ge::DataType type, AscendC::ReducePattern pattern, bool padded,
                            bool reuse_source, uint32_t& max, uint32_t& min);
}

namespace AscendC {

davsim::tiling::ReduceTmpSizes GetReduceAllMaxMinTmpSize, GetReduceAnyMaxMinTmpSize, GetReduceMaxMaxMinTmpSize,
    GetReduceMeanMaxMinTmpSize, GetReduceMinMaxMinTmpSize, GetReduceProdMaxMinTmpSize, GetReduceSumMaxMinTmpSize;
davsim::tiling::TmpSizes GetReduceXorSumMaxMinTmpSize;

// For one row of `length` elements.
void GetSumMaxMinTmpSize(uint32_t length, uint32_t type_size, bool reuse_source, uint32_t& max, uint32_t& min);
void GetMeanMaxMinTmpSize(uint32_t length, uint32_t type_size, uint32_t sum_type_size, bool reuse_source, uint32_t& max,
                          uint32_t& min);
davsim::tiling::TmpFactors GetMeanTmpBufferFactorSize;

void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool last_axis, bool reuse_source,
                            uint32_t& max, uint32_t& min);

}  // namespace AscendC
