// The tiles of the cube core, and how their fractals are counted.
#pragma once

#include <pto/base/event.h>
#include <pto/base/tile.h>

namespace pto {

template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols,
          CompactMode Compaction = CompactMode::Null>
using TileLeft = Tile<TileType::Left, T, Rows, Cols, BLayout::ColMajor, ValidRows, ValidCols, SLayout::RowMajor,
                      TileConfig::fractalABSize, PadValue::Null, Compaction>;

template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols,
          CompactMode Compaction = CompactMode::Null>
using TileRight = Tile<TileType::Right, T, Rows, Cols, BLayout::RowMajor, ValidRows, ValidCols, SLayout::ColMajor,
                       TileConfig::fractalABSize, PadValue::Null, Compaction>;

template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols,
          CompactMode Compaction = CompactMode::Null>
using TileAcc = Tile<TileType::Acc, T, Rows, Cols, BLayout::ColMajor, ValidRows, ValidCols, SLayout::RowMajor,
                     TileConfig::fractalCSize, PadValue::Null, Compaction>;

template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols,
          CompactMode Compaction = CompactMode::Null>
using TileLeftScale = Tile<TileType::ScaleLeft, T, Rows, Cols, BLayout::RowMajor, ValidRows, ValidCols,
                           SLayout::RowMajor, TileConfig::fractalMxSize, PadValue::Null, Compaction>;

template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols,
          CompactMode Compaction = CompactMode::Null>
using TileRightScale = Tile<TileType::ScaleRight, T, Rows, Cols, BLayout::ColMajor, ValidRows, ValidCols,
                            SLayout::ColMajor, TileConfig::fractalMxSize, PadValue::Null, Compaction>;

template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using TileLeftCompact = TileLeft<T, Rows, Cols, ValidRows, ValidCols, CompactMode::Normal>;
template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using TileRightCompact = TileRight<T, Rows, Cols, ValidRows, ValidCols, CompactMode::Normal>;
template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using TileAccCompact = TileAcc<T, Rows, Cols, ValidRows, ValidCols, CompactMode::Normal>;
template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using TileLeftScaleCompact = TileLeftScale<T, Rows, Cols, ValidRows, ValidCols, CompactMode::Normal>;
template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using TileRightScaleCompact = TileRightScale<T, Rows, Cols, ValidRows, ValidCols, CompactMode::Normal>;

// Where the cube looks for the MX scales of the Left or Right tile whose data() is `operand`.
template <typename Pointer>
PTO_INTERNAL uint64_t GetScaleAddr(Pointer operand) {
    return (uint64_t)operand / 16;
}

template <typename Scale, typename Operand, typename... Events>
PTO_INST RecordEvent TGET_SCALE_ADDR(Scale& scale, Operand& operand, Events&... events) {
    static_assert((Scale::Loc == TileType::ScaleLeft && Operand::Loc == TileType::Left) ||
                      (Scale::Loc == TileType::ScaleRight && Operand::Loc == TileType::Right),
                  "TGET_SCALE_ADDR places a ScaleLeft tile by a Left tile, or a ScaleRight tile by a Right tile");
    TSYNC(events...);
    TASSIGN(scale, GetScaleAddr(operand.data()));
    return {};
}

namespace detail {

AICORE constexpr uint32_t round_up(uint32_t count, uint32_t step) { return CeilDivision(count, step) * step; }

// A fractal holds a short piece of each of 16 lines, which are rows in NZ and ZZ and columns in ZN and NN. Measuring
// in lines and in depth along them lets one function serve a layout and its transpose.
struct Extent {
    uint32_t lines;
    uint32_t depth;
};

template <typename T>
AICORE constexpr Extent along_lines(uint32_t rows, uint32_t cols) {
    return T::SFractal == SLayout::ColMajor ? Extent{cols, rows} : Extent{rows, cols};
}

template <typename T>
inline constexpr Extent kCapacity = along_lines<T>(T::Rows, T::Cols);

template <typename T>
PTO_INTERNAL Extent valid_extent(const T& tile) {
    return along_lines<T>(tile.GetValidRow(), tile.GetValidCol());
}

// Tiles of whole fractals, of an operand and of its scales.
template <typename T>
inline constexpr bool kHoldsFractals =
    (kIsNz<T> || kIsZn<T>) && T::SFractalSize == TileConfig::fractalABSize &&
    kCapacity<T>.lines % FRACTAL_NZ_ROW == 0 && kCapacity<T>.depth % kPerBlock<typename T::DType> == 0;
template <typename T>
inline constexpr bool kHoldsScales =
    (kIsZz<T> || kIsNn<T>) && T::SFractalSize == TileConfig::fractalMxSize && sizeof(typename T::DType) == 1 &&
    kCapacity<T>.lines % FRACTAL_NZ_ROW == 0 && kCapacity<T>.depth % 2 == 0;

template <typename T>
inline constexpr bool kIsAccumulator =
    T::Loc == TileType::Acc && kIsNz<T> && kIsOneOf<typename T::DType, float, int32_t>;

}  // namespace detail
}  // namespace pto
