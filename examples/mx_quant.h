// The work of one block in MX quantization, which the program mx_quant and the operator MxQuant share.
#pragma once

#include <type_traits>

#include "mx_quant_tile.h"
#include "support/mx_reference.h"
#include "support/tiles.h"

namespace example {

constexpr uint32_t kTileGroups = kTileRows * kTileCols / kMxGroup;

template <pto::QuantType Format>
constexpr uint32_t kPerByte = Format == pto::QuantType::MXFP4_E2M1 ? 2 : 1;

// The blocks take tiles in turn. Each tile is loaded while the one before it is stored.
template <typename T, pto::QuantType Format, pto::QuantScaleAlg Algorithm>
AICORE inline void quantize_tiles(__gm__ uint8_t* elements, __gm__ uint8_t* scales, __gm__ T* x, uint32_t rows,
                                  uint32_t cols) {
    using namespace pto;
    using Element = std::conditional_t<Format == QuantType::MXFP8, int8_t, float4_e2m1x2_t>;
    using SourceTile = MatrixTile<T, kTileRows, kTileCols>;
    using ElementTile = MatrixTile<Element, kTileRows, kTileCols>;
    using ByteTile = MatrixTile<uint8_t, kTileRows, kTileCols / kPerByte<Format>>;
    using ScaleTile = MatrixTile<uint8_t, kTileRows, 32>;
    using ScratchTile = MatrixTile<T, 1, kTileGroups>;

    // The layout of UB. The multipliers come last, because the vendor's library may write past their tile.
    constexpr uint32_t kSourceAt = 0;
    constexpr uint32_t kElementsAt = kSourceAt + kBytes<SourceTile>;
    constexpr uint32_t kScalesAt = kElementsAt + kBytes<ByteTile>;
    constexpr uint32_t kMaximaAt = kScalesAt + kBytes<ScaleTile>;
    constexpr uint32_t kMultipliersAt = kMaximaAt + kBytes<ScratchTile>;

    const uint32_t element_pitch = divide_up(cols, kPerByte<Format>);
    const uint32_t scale_pitch = divide_up(cols, kMxGroup);
    const uint32_t tiles_across = divide_up(cols, kTileCols);
    const uint32_t tiles = divide_up(rows, kTileRows) * tiles_across;

    for (uint32_t tile = get_block_idx(); tile < tiles; tile += get_block_num()) {
        const uint32_t row = tile / tiles_across * kTileRows;
        const uint32_t col = tile % tiles_across * kTileCols;
        const uint32_t height = min(kTileRows, rows - row);
        const uint32_t width = min(kTileCols, cols - col);
        const uint32_t groups = divide_up(width, kMxGroup);
        const uint32_t bytes = divide_up(width, kPerByte<Format>);

        // Two views each of the source and of the elements: whole groups to compute, and the exact width to copy.
        SourceTile source(height, groups * kMxGroup), loaded(height, width);
        ElementTile quantized(height, groups * kMxGroup);
        ByteTile stored(height, bytes);
        ScaleTile exponents(height, groups);
        ScratchTile maxima(1, height * groups), multipliers(1, height * groups);
        TASSIGN(source, kSourceAt);
        TASSIGN(loaded, kSourceAt);
        TASSIGN(quantized, kElementsAt);
        TASSIGN(stored, kElementsAt);
        TASSIGN(exponents, kScalesAt);
        TASSIGN(maxima, kMaximaAt);
        TASSIGN(multipliers, kMultipliersAt);

        auto x_window = window(x + row * cols + col, height, width, cols);
        auto element_window =
            window(elements + row * element_pitch + col / kPerByte<Format>, height, bytes, element_pitch);
        auto scale_window = window(scales + row * scale_pitch + col / kMxGroup, height, groups, scale_pitch);

        // Zeros complete a short last group without changing its maximum.
        if (width % kMxGroup != 0) TEXPANDS(source, T{});
        order<PIPE_V, PIPE_MTE2>();
        TLOAD(loaded, x_window);

        order<PIPE_MTE2, PIPE_V>();
        order<PIPE_MTE3, PIPE_V>();  // the last tile's results have left UB
        TQUANT<Format, ElementTile, SourceTile, ScaleTile, ScratchTile, ScratchTile, Algorithm>(
            quantized, source, &exponents, &maxima, &multipliers);

        order<PIPE_V, PIPE_MTE3>();
        TSTORE(element_window, stored);
        TSTORE(scale_window, exponents);
    }
}

}  // namespace example
