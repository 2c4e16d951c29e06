// The parameters of copies. Kernels fill them in by name and by position, so both are as the vendor documents them.
#pragma once

#include <ascendc/types.h>

namespace AscendC {

// Lengths and gaps count 32-byte blocks. A gap, under either name, runs from the end of one burst to the next.
struct DataCopyParams {
    DataCopyParams() = default;
    __aicore__ DataCopyParams(uint16_t bursts, uint16_t length, uint16_t source_gap, uint16_t destination_gap)
        : blockCount(bursts), blockLen(length), srcGap(source_gap), dstGap(destination_gap) {}

    uint16_t blockCount = 1;
    uint16_t blockLen = 0;
    union {
        uint16_t srcGap = 0;
        uint16_t srcStride;
    };
    union {
        uint16_t dstGap = 0;
        uint16_t dstStride;
    };
};

// The length counts bytes. The strides are gaps, which count bytes in GM and 32-byte blocks on the chip.
struct DataCopyExtParams {
    DataCopyExtParams() = default;
    __aicore__ DataCopyExtParams(uint16_t bursts, uint32_t length, int64_t source_gap, int64_t destination_gap,
                                 uint32_t reserved = 0)
        : blockCount(bursts), blockLen(length), srcStride(source_gap), dstStride(destination_gap), rsv(reserved) {}

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    int64_t srcStride = 0;
    int64_t dstStride = 0;
    uint32_t rsv = 0;
};

// Paddings count elements. Without `isPad`, they take the value of SetPadValue.
template <typename T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams() = default;
    __aicore__ DataCopyPadExtParams(bool has_value, uint8_t left, uint8_t right, T value)
        : isPad(has_value), leftPadding(left), rightPadding(right), paddingValue(value) {}

    bool isPad = false;
    uint8_t leftPadding = 0;
    uint8_t rightPadding = 0;
    T paddingValue{};
};

// The same, with the value as its bits.
using DataCopyPadParams = DataCopyPadExtParams<uint64_t>;

// Normal starts every burst on a 32-byte block on the chip. Compact leaves no gaps there.
enum class PaddingMode : uint8_t { Normal, Compact };

// Two loops around every copy between GM and UB. Strides are in bytes, from start to start.
struct LoopModeParams {
    uint32_t loop1Size = 0;
    uint32_t loop2Size = 0;
    uint64_t loop1SrcStride = 0;
    uint64_t loop1DstStride = 0;
    uint64_t loop2SrcStride = 0;
    uint64_t loop2DstStride = 0;
};

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

// Row-major matrices of nValue rows and dValue columns. The first two strides in L1 count 32 bytes; all else counts
// elements, or bytes for fp4.
struct Nd2NzParams {
    Nd2NzParams() = default;
    __aicore__ Nd2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t source_matrix_stride,
                           uint64_t source_row_stride, uint16_t block_stride, uint16_t row_stride,
                           uint32_t matrix_stride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(source_matrix_stride),
          srcDValue(source_row_stride),
          dstNzC0Stride(block_stride),
          dstNzNStride(row_stride),
          dstNzMatrixStride(matrix_stride) {}

    uint16_t ndNum = 0;
    uint16_t nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcNdMatrixStride = 0;
    uint64_t srcDValue = 0;
    uint16_t dstNzC0Stride = 0;
    uint16_t dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;
};

// The same for column-major matrices, whose srcDValue runs from one column to the next.
struct Dn2NzParams {
    uint16_t dnNum = 0;
    uint16_t nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcDnMatrixStride = 0;
    uint64_t srcDValue = 0;
    uint16_t dstNzC0Stride = 0;
    uint16_t dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;
};

}  // namespace AscendC
