#include "tiling/calls/sort.h"

#include "runtime/host/tiling/calls/answer.h"

using namespace davsim::tiling::calls;
using AscendC::TopKMode;
using platform_ascendc::PlatformAscendC;

namespace {

constexpr uint64_t kSortGroup = 32;  // elements that one instruction sorts
constexpr uint64_t kIndexBytes = 4;
constexpr uint64_t kRecordBytes = 8;  // a value with its index, as a merge sort keeps them
constexpr uint64_t kHistogramBytes = 512;

uint64_t merge_sort_bytes(uint64_t count) { return padded(count, kSortGroup) * kRecordBytes; }

// For each element: the byte that a pass sorts by, two ranks, and the index and value for the next pass. The
// last list is read in whole vectors.
uint64_t radix_sort_bytes(uint64_t count, uint64_t value_bytes, uint64_t index_bytes, bool reuse_source) {
    return kHistogramBytes + kVectorBytes +
           padded(count, kSortGroup) * (1 + 2 + 4 + index_bytes + (reuse_source ? 0 : value_bytes));
}

struct TopKRows {
    TopKRows(int32_t inner, int32_t outer, TopKMode mode, bool given_indices) : length(inner), count(outer) {
        require(inner > 0 && inner % kSortGroup == 0, "inner must be a positive multiple of 32");
        require(outer > 0, "outter must be positive");
        require(mode == TopKMode::TOPK_NORMAL || inner == kSortGroup, "TOPK_NSMALL needs an inner of 32");
        require(length * count <= INT32_MAX / (2 * kRecordBytes + kIndexBytes), "the rows are far too large for UB");
        // The small mode takes all rows at once.
        const uint64_t at_once = mode == TopKMode::TOPK_NSMALL ? length * count : length;
        index_bytes = given_indices ? 0 : at_once * kIndexBytes;
        record_bytes = at_once * kRecordBytes;
        // A longer row is merged back and forth between two lists.
        lists_bytes = mode == TopKMode::TOPK_NSMALL ? record_bytes : 2 * record_bytes;
    }

    void require_k(int32_t k) const {
        require(k >= 1 && static_cast<uint64_t>(k) <= length, "k must be from 1 to inner");
    }

    uint64_t merge_bytes() const { return lists_bytes + index_bytes; }

    uint64_t radix_bytes(uint64_t k, uint64_t type_size, bool reuse_source, bool sorted) const {
        const uint64_t candidates = (type_size == 8 ? std::max<uint64_t>(length, 256) : length) * type_size;
        const uint64_t their_indices = std::max(length * kIndexBytes, kHistogramBytes);
        // The copy of the row is dead before the results are sorted.
        const uint64_t copy = reuse_source ? 0 : length * type_size;
        const uint64_t sort = sorted ? radix_sort_bytes(k, type_size, kIndexBytes, false) : 0;
        return index_bytes + candidates + their_indices + std::max(copy, sort);
    }

    uint64_t length;
    uint64_t count;
    uint64_t index_bytes;
    uint64_t record_bytes;
    uint64_t lists_bytes;
};

}  // namespace

namespace AscendC {

// On this chip Concat only passes its source on.
uint32_t GetConcatTmpSize(const PlatformAscendC&, uint32_t count, uint32_t type_size) {
    return space_or_zeros(__func__, [&] { return untouched(TensorShape({count}), type_size); }).min;
}

uint32_t GetSortTmpSize(const PlatformAscendC&, uint32_t count, uint32_t type_size) {
    const auto records = [&] {
        require_type_size(type_size, {2, 4});
        return Space{merge_sort_bytes(count)};
    };
    return space_or_zeros(__func__, records).min;
}

// There is always room for indices. The kernel side's SortConfig lacks hasSrcIndex and hasDstIndex, so a source that
// includes that one first leaves them unset.
void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType value_type, TensorDataType index_type,
                          bool reuse_source, const SortConfig& config, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&]() -> Space {
        if (config.type == SortType::MERGE_SORT) {
            require(value_type == ge::DT_FLOAT16 || value_type == ge::DT_FLOAT, "a merge sort takes halves or floats");
            return {merge_sort_bytes(count_of(shape))};
        }
        const uint64_t index_bytes = ge::GetSizeByDataType(index_type) == 8 ? 8 : kIndexBytes;
        return {radix_sort_bytes(count_of(shape), size_of(value_type), index_bytes, reuse_source)};
    });
}

bool GetTopKMaxMinTmpSize(const PlatformAscendC&, int32_t length, int32_t rows, bool, bool given_indices, TopKMode mode,
                          bool, uint32_t type_size, uint32_t& max, uint32_t& min) {
    return give_space(__func__, max, min, [&] {
        require_type_size(type_size, {2, 4});
        return Space{TopKRows(length, rows, mode, given_indices).merge_bytes()};
    });
}

bool GetTopKMaxMinTmpSize(int32_t length, int32_t rows, int32_t k, bool reuse_source, bool given_indices, TopKMode mode,
                          bool, TensorDataType type, const TopKConfig& config, uint32_t& max, uint32_t& min) {
    return give_space(__func__, max, min, [&] {
        require(config.algo == TopKAlgo::RADIX_SELECT, "this form is for TopKAlgo::RADIX_SELECT");
        const TopKRows input(length, rows, mode, given_indices);
        input.require_k(k);
        return Space{input.radix_bytes(k, size_of(type), reuse_source, config.sorted)};
    });
}

bool TopKTilingFunc(const PlatformAscendC&, int32_t length, int32_t rows, int32_t k, uint32_t type_size,
                    bool given_indices, TopKMode mode, bool, optiling::TopkTiling& tiling) {
    return give_tiling(__func__, tiling, [&] {
        require_type_size(type_size);
        const TopKRows input(length, rows, mode, given_indices);
        input.require_k(k);
        // Sizes and offsets count elements.
        tiling.tmpLocalSize = input.merge_bytes() / type_size;
        tiling.innerDataSize = input.record_bytes / type_size;
        tiling.srcIndexOffset = tiling.topkNSmallSrcIndexOffset = input.lists_bytes / type_size;
        tiling.allDataSize = length * rows;
        tiling.sortRepeat = length / kSortGroup;
        tiling.kAlignFourBytes = padded(k, kBlockBytes / 4);
        tiling.kAlignTwoBytes = padded(k, kBlockBytes / 2);
        tiling.maskVreducev2FourBytes = k * kRecordBytes / 4;
        tiling.maskVreducev2TwoBytes = k * kRecordBytes / 2;
        // All the results, whose rows only the normal mode pads.
        tiling.maskOffset = rows * padded(k, mode == TopKMode::TOPK_NSMALL ? 1 : kBlockBytes / type_size);
    });
}

}  // namespace AscendC
