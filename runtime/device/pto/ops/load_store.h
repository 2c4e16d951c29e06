// TLOAD and TSTORE: copies between GM and tiles, on MTE2 and MTE3.
#pragma once

#include <pto/base/event.h>
#include <pto/base/global_tensor.h>
#include <pto/base/registers.h>
#include <pto/base/tile.h>

namespace pto {
namespace detail {

// One copy instruction's worth of equally spaced runs of bytes.
struct Bursts {
    uint64_t address;  // in the tile's memory
    __gm__ uint8_t* gm;
    uint32_t count;
    uint32_t bytes;
    uint32_t tile_stride;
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
        constexpr uint32_t kPad = pad_bits<typename TileData::DType, TileData::PadVal>();
        if constexpr (TileData::Loc == TileType::Vec) {
            if constexpr (kPads) set_mov_pad_val(kPad);
            copy_gm_to_ubuf_align_v2((__ubuf__ Word*)bursts.address, (__gm__ Word*)bursts.gm, 0, bursts.count,
                                     bursts.bytes, 0, padding, kPads, 0, bursts.gm_stride, bursts.tile_stride);
        } else {
            if constexpr (kPads) set_pad_val_outtol1(kPad);
            copy_gm_to_cbuf_align_v2((__cbuf__ Word*)bursts.address, (__gm__ Word*)bursts.gm, 0, bursts.count,
                                     bursts.bytes, 0, padding, kPads, 0, bursts.gm_stride, bursts.tile_stride);
        }
    }
};

struct Store {
    PTO_INTERNAL static void copy(const Bursts& bursts) {
        copy_ubuf_to_gm_align_v2(bursts.gm, (__ubuf__ uint8_t*)bursts.address, 0, bursts.count, bursts.bytes, 0,
                                 bursts.gm_stride, bursts.tile_stride);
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
        constexpr uint32_t kWidth = kFractalRowBytes<TileData>;
        return {CeilDivision(bytes_of<T>(cols), kWidth), rows * kWidth, TileData::Rows * kWidth, 1};
    }
}

template <typename TileData, typename GlobalData>
AICORE constexpr bool layouts_match() {
    if (kIsNz<TileData> || GlobalData::layout == Layout::NZ) return kIsNz<TileData> && GlobalData::layout == Layout::NZ;
    if (TileData::isBoxedLayout || kIsMxLayout<GlobalData::layout>) return false;
    const bool is_one_line = (TileData::isRowMajor ? TileData::Rows : TileData::Cols) == 1;
    return is_one_line || TileData::isRowMajor == (GlobalData::layout == Layout::ND);
}

template <typename Direction, typename TileData, typename GlobalData>
PTO_INTERNAL void transfer(const TileData& tile, const GlobalData& tensor, const Lines& lines) {
    using T = typename TileData::DType;
    static_assert(sizeof(T) == sizeof(typename GlobalData::RawDType),
                  "TLOAD and TSTORE: the tile's and the tensor's elements must have the same size");
    static_assert(layouts_match<TileData, GlobalData>(),
                  "TLOAD and TSTORE: a row-major tile needs an ND tensor, a column-major tile DN, and an NZ tile NZ");

    if (lines.bytes == 0) return;
    constexpr bool kFractal = kIsNz<TileData>;
    const int64_t gm_stride = bytes_of<T>(tensor.GetStride(lines.dimension));
    const int64_t middle = kFractal ? 1 : tensor.GetShape(1);
    const int64_t inner = kFractal ? 1 : tensor.GetShape(2);
    const int64_t matrices = tensor.GetShape(0) * middle * inner;

    auto address = (uint64_t)tile.data();
    uint32_t tile_lines = lines.count;
    for (int64_t matrix = 0; matrix < matrices; ++matrix) {
        const int64_t start = matrix / inner / middle * tensor.GetStride(0) +
                              matrix / inner % middle * tensor.GetStride(1) + matrix % inner * tensor.GetStride(2);
        __gm__ uint8_t* gm = (__gm__ uint8_t*)tensor.data() + bytes_of<T>(start);
        for (uint32_t left = take(tile_lines, tensor.GetShape(lines.dimension)); left > 0;) {
            const uint32_t count = take(left, kMostBursts);
            Direction::copy({address, gm, count, lines.bytes, lines.pitch, gm_stride});
            address += count * lines.pitch;
            gm += count * gm_stride;
        }
    }
}

}  // namespace detail

// Fills the tile's valid region, and pads each row or column to a multiple of 32 bytes with the tile's PadValue.
template <typename TileData, typename GlobalData, typename... Events>
PTO_INST detail::RecordIf<TileData::Loc != TileType::Mat> TLOAD(TileData& dst, GlobalData& src, Events&... events) {
    static_assert(TileData::Loc == TileType::Vec, "TLOAD fills a Vec or a Mat tile");
    TSYNC(events...);
    detail::transfer<detail::Load<TileData>>(dst, src, detail::lines_of(dst));
    return {};
}

template <typename TileData, typename GlobalData, AtomicType Atomic = AtomicType::AtomicNone, typename... Events>
PTO_INST detail::RecordIf<TileData::Loc != TileType::Acc> TSTORE(GlobalData& dst, TileData& src, Events&... events) {
    static_assert(TileData::Loc == TileType::Vec, "TSTORE reads a Vec or an Acc tile");
    static_assert(Atomic == AtomicType::AtomicNone, "the bundled PTO has no atomic stores");
    TSYNC(events...);
    detail::transfer<detail::Store>(src, dst, detail::lines_of(src));
    return {};
}

}  // namespace pto
