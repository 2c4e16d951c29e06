// The few PTO types and the one synchronisation idiom that the example kernels share.
#pragma once

#include <pto/pto-inst.hpp>

namespace example {

// A matrix in UB with room for Rows x Cols elements. Its constructor says how many of them are in use. A load
// pads each row with zeros to a multiple of 32 bytes.
template <typename T, int Rows, int Cols>
using MatrixTile = pto::Tile<pto::TileType::Vec, T, Rows, Cols, pto::BLayout::RowMajor, pto::DYNAMIC, pto::DYNAMIC,
                             pto::SLayout::NoneBox, pto::TileConfig::fractalABSize, pto::PadValue::Zero>;

// One value for each row of a matrix.
template <typename T, int Rows>
using ColumnTile = pto::Tile<pto::TileType::Vec, T, Rows, 1, pto::BLayout::ColMajor, pto::DYNAMIC, pto::DYNAMIC>;

template <typename TileType>
inline constexpr uint32_t kBytes = sizeof(typename TileType::DType) * TileType::Rows * TileType::Cols;

// `rows` x `cols` elements of a matrix in GM, whose rows are `pitch` elements apart.
template <typename T>
AICORE inline auto window(__gm__ T* first, uint32_t rows, uint32_t cols, uint32_t pitch) {
    using Shape = pto::Shape<1, 1, 1, pto::DYNAMIC, pto::DYNAMIC>;
    using Stride = pto::Stride<1, 1, 1, pto::DYNAMIC, 1>;
    return pto::GlobalTensor<T, Shape, Stride>(first, Shape(rows, cols), Stride(pitch));
}

// `rows` consecutive values in GM, for a ColumnTile.
template <typename T>
AICORE inline auto column(__gm__ T* first, uint32_t rows) {
    using Shape = pto::Shape<1, 1, 1, pto::DYNAMIC, 1>;
    return pto::GlobalTensor<T, Shape, pto::Stride<1, 1, 1, 1, 1>, pto::Layout::DN>(first, Shape(rows));
}

// Pipes run on their own. After this call, new work on `Then` waits for all the work that `First` has been given.
template <pipe_t First, pipe_t Then>
AICORE inline void order(event_t id = EVENT_ID0) {
    set_flag(First, Then, id);
    wait_flag(First, Then, id);
}

AICORE constexpr uint32_t divide_up(uint32_t count, uint32_t divisor) { return (count + divisor - 1) / divisor; }

}  // namespace example
