// TPRINT. See docs/printing.md.
#pragma once

#include <davsim/pto_print.h>
#include <pto/base/global_tensor.h>
#include <pto/base/tile.h>

namespace pto {

enum class PrintFormat : uint8_t { Width8_Precision4, Width8_Precision2, Width10_Precision6 };

// A Vec tile or a global tensor.
template <PrintFormat Format = PrintFormat::Width8_Precision4, typename T>
PTO_INST void TPRINT(T& source) {
    TPRINT_IMPL<Format>(source);
}

// An Acc tile too. A product with fewer rows than its tile lies closer together.
template <PrintFormat Format = PrintFormat::Width8_Precision4, typename TileData, typename Global>
PTO_INST void TPRINT(TileData& tile, Global& /*scratch*/) {
    pipe_barrier(PIPE_ALL);
    printing::print_tile<Format>(tile, tile.product_rows() != 0 ? tile.product_rows() : TileData::Rows);
}

}  // namespace pto
