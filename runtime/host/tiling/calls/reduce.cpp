#include "tiling/calls/reduce.h"

#include <bit>

#include "runtime/host/tiling/calls/answer.h"

using namespace davsim::tiling::calls;
using AscendC::ReducePattern;

namespace {

// The reduced axis is folded in halves. The first fold leaves the largest power of two below its length, in the source
// if that may change and else in temporary space. Short rows are read a whole vector at a time.
Space fold_space(const ge::Shape& shape, ge::DataType type, ReducePattern pattern, bool reuse_source) {
    require(pattern == ReducePattern::AR || pattern == ReducePattern::RA, "the pattern must be AR or RA");
    const bool along_rows = pattern == ReducePattern::AR;
    const auto axes = axes_of(shape, 2, along_rows ? "A, R" : "R, A");
    const uint64_t type_size = size_of(type);
    const uint64_t row_bytes = padded(axes[1] * type_size, kBlockBytes);
    if (reuse_source || (along_rows && row_bytes <= kVectorBytes)) return kUntouched;
    if (along_rows) return {axes[0] * std::bit_floor(row_bytes - 1)};
    return {std::bit_floor(std::max(axes[0] - 1, 1U)) * row_bytes + kVectorBytes};
}

// A sum for each vector of the row, padded to 32 of them.
Space row_sum_space(uint32_t length, uint32_t sum_type_size) {
    require_type_size(sum_type_size, {2, 4});
    require(length != 0, "the row has no elements");
    return {padded(pieces(uint64_t{length} * sum_type_size, kVectorBytes), 32) * sum_type_size};
}

}  // namespace

#define DAVSIM_REDUCTION(Call)                                                                                \
    void Get##Call##MaxMinTmpSize(const TensorShape& shape, TensorDataType type, ReducePattern pattern, bool, \
                                  bool reuse_source, uint32_t& max, uint32_t& min) {                          \
        give_space(__func__, max, min, [&] { return fold_space(shape, type, pattern, reuse_source); });       \
    }

namespace AscendC {

DAVSIM_REDUCTION(ReduceAll)
DAVSIM_REDUCTION(ReduceAny)
DAVSIM_REDUCTION(ReduceMax)
DAVSIM_REDUCTION(ReduceMean)
DAVSIM_REDUCTION(ReduceMin)
DAVSIM_REDUCTION(ReduceProd)
DAVSIM_REDUCTION(ReduceSum)

void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched(shape, type_size); });
}

void GetSumMaxMinTmpSize(uint32_t length, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] { return row_sum_space(length, type_size); });
}

void GetMeanMaxMinTmpSize(uint32_t length, uint32_t type_size, uint32_t sum_type_size, bool, uint32_t& max,
                          uint32_t& min) {
    give_space(__func__, max, min, [&] {
        require(sum_type_size >= type_size, "the sum's type is narrower than the elements'");
        return row_sum_space(length, sum_type_size);
    });
}

void GetMeanTmpBufferFactorSize(uint32_t type_size, uint32_t& copies, uint32_t& extra) {
    give_factors(__func__, copies, extra, [&] {
        require_type_size(type_size, {2, 4});
        return Factors{1, 32 * kFloatBytes};
    });
}

void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool last_axis, bool, uint32_t& max,
                            uint32_t& min) {
    give_space(__func__, max, min, [&]() -> Space {
        require_type_size(type_size, {2, 4});
        const auto axes = axes_of(shape, 2, "outer, inner");
        // Halves are summed as floats.
        if (!last_axis) return type_size == kFloatBytes ? kUntouched : Space{count_of(shape) * kFloatBytes};
        // Each round transposes a multiple of 16 rows, sums them as floats, and transposes them back.
        const uint64_t round = kFractalSide * padded(axes[1], kBlockBytes / type_size) * (type_size + kFloatBytes);
        return {round, round * pieces(axes[0], kFractalSide)};
    });
}

}  // namespace AscendC
