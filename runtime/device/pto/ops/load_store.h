// TLOAD and TSTORE: copies between GM and tiles, on MTE2 and MTE3.
#pragma once

#include <pto/event.h>
#include <pto/global_tensor.h>
#include <pto/registers.h>
#include <pto/tile.h>

namespace pto {
namespace detail {

// One copy instruction's worth of equally spaced runs of bytes.
struct Bursts {
    __ubuf__ uint8_t* ub;
    __gm__ uint8_t* gm;
    uint32_t count;
    uint32_t bytes;
    uint32_t ub_stride;
    int64_t gm_stride;
};

inline constexpr uint32_t kMostBursts = 4095;

template <typename T, PadValue Pad>
AICORE constexpr uint32_t pad_bits() {
    if constexpr (Pad == PadValue::Max || Pad == PadValue::Min) {
        static_assert(kIsFloat<T> || kIsInteger<T>,
                      "TLOAD: PadValue::Max and Min need float, half, bfloat16_t or an integer of up to 32 bits");
        return Pad == PadValue::Max ? greatest_bits<T>() : least_bits<T>();
    } else {
        return 0;
    }
}

template <typename TileData>
struct Load {
    PTO_INTERNAL static void copy(const Bursts& bursts) {
        using Word = Bits<typename TileData::DType>;
        constexpr bool kPads = TileData::PadVal != PadValue::Null;
        const uint8_t padding = kPads ? -bursts.bytes % BLOCK_BYTE_SIZE / sizeof(Word) : 0;
        if constexpr (kPads) set_mov_pad_val(pad_bits<typename TileData::DType, TileData::PadVal>());
        copy_gm_to_ubuf_align_v2((__ubuf__ Word*)bursts.ub, (__gm__ Word*)bursts.gm, 0, bursts.count, bursts.bytes, 0,
                                 padding, kPads, 0, bursts.gm_stride, bursts.ub_stride);
    }
};

struct Store {
    PTO_INTERNAL static void copy(const Bursts& bursts) {
        copy_ubuf_to_gm_align_v2(bursts.gm, bursts.ub, 0, bursts.count, bursts.bytes, 0, bursts.gm_stride,
                                 bursts.ub_stride);
    }
};

// A tile is a stack of lines: rows (ND), columns (DN) or columns of fractals (NZ). One dimension of the tensor steps
// from line to line, and the dimensions before it continue the stack.
struct Lines {
    uint32_t count;
    uint32_t bytes;
    uint32_t pitch;
    int dimension;
};

template <typename TileData>
PTO_INTERNAL Lines lines_of(const TileData& tile) {
    using T = typename TileData::DType;
    const uint32_t rows = tile.GetValidRow();
    const uint32_t cols = tile.GetValidCol();
    if constexpr (kIsNd<TileData>) {
        return {rows, static_cast<uint32_t>(bytes_of<T>(cols)), kRowBytes<TileData>, 3};
    } else if constexpr (kIsDn<TileData>) {
        return {cols, static_cast<uint32_t>(bytes_of<T>(rows)), bytes_of<T>(TileData::Rows), 4};
    } else {
        return {CeilDivision(cols, kPerBlock<T>), rows * C0_SIZE_BYTE, TileData::Rows * C0_SIZE_BYTE, 1};
    }
}

template <typename TileData, typename GlobalData>
AICORE constexpr bool layouts_match() {
    if (kIsNz<TileData> || GlobalData::layout == Layout::NZ) return kIsNz<TileData> && GlobalData::layout == Layout::NZ;
    if (TileData::isBoxedLayout) return false;
    const bool is_one_line = (TileData::isRowMajor ? TileData::Rows : TileData::Cols) == 1;
    return is_one_line || TileData::isRowMajor == (GlobalData::layout == Layout::ND);
}

template <typename Direction, typename TileData, typename GlobalData>
PTO_INTERNAL void transfer(const TileData& tile, const GlobalData& tensor) {
    using T = typename TileData::DType;
    static_assert(sizeof(T) == sizeof(typename GlobalData::RawDType),
                  "TLOAD and TSTORE: the tile's and the tensor's elements must have the same size");
    static_assert(layouts_match<TileData, GlobalData>(),
                  "TLOAD and TSTORE: a row-major tile needs an ND tensor, a column-major tile DN, and an NZ tile NZ");

    const Lines lines = lines_of(tile);
    if (lines.bytes == 0) return;
    constexpr bool kFractal = kIsNz<TileData>;
    const int64_t gm_stride = bytes_of<T>(tensor.GetStride(lines.dimension));
    const int64_t middle = kFractal ? 1 : tensor.GetShape(1);
    const int64_t inner = kFractal ? 1 : tensor.GetShape(2);
    const int64_t matrices = tensor.GetShape(0) * middle * inner;

    __ubuf__ uint8_t* ub = data_as<uint8_t>(tile);
    uint32_t tile_lines = lines.count;
    for (int64_t matrix = 0; matrix < matrices; ++matrix) {
        const int64_t start = matrix / inner / middle * tensor.GetStride(0) +
                              matrix / inner % middle * tensor.GetStride(1) + matrix % inner * tensor.GetStride(2);
        __gm__ uint8_t* gm = (__gm__ uint8_t*)tensor.data() + bytes_of<T>(start);
        for (uint32_t left = take(tile_lines, tensor.GetShape(lines.dimension)); left > 0;) {
            const uint32_t count = take(left, kMostBursts);
            Direction::copy({ub, gm, count, lines.bytes, lines.pitch, gm_stride});
            ub += count * lines.pitch;
            gm += count * gm_stride;
        }
    }
}

}  // namespace detail

// Fills the tile's valid region, and pads each row or column to a multiple of 32 bytes with the tile's PadValue.
template <typename TileData, typename GlobalData, typename... Events>
PTO_INST RecordEvent TLOAD(TileData& dst, GlobalData& src, Events&... events) {
    TSYNC(events...);
    detail::transfer<detail::Load<TileData>>(dst, src);
    return {};
}

template <typename TileData, typename GlobalData, typename... Events>
PTO_INST RecordEvent TSTORE(GlobalData& dst, TileData& src, Events&... events) {
    TSYNC(events...);
    detail::transfer<detail::Store>(src, dst);
    return {};
}

}  // namespace pto
