// How QuantMX cuts a tensor: into views, each view into tiles, and each tile into pieces that fit UB.
#pragma once

#include "../support/tiles.h"

namespace quant_mx {

using example::divide_up;

struct Span {
    uint32_t first;
    uint32_t end;
};

// One dimension, with tile <= view <= extent. The last view may be short, and so may the last tile of each view.
struct Axis {
    uint32_t extent = 1;
    uint32_t view = 1;
    uint32_t tile = 1;

    AICORE uint32_t tiles_per_view() const { return divide_up(view, tile); }
    AICORE uint32_t tiles() const { return extent / view * tiles_per_view() + divide_up(extent % view, tile); }

    // Takes this dimension's digit off the number of a tile, and returns the indices that the tile covers.
    AICORE Span take(uint32_t& number) const {
        const uint32_t index = number % tiles();
        number /= tiles();
        const uint32_t view_first = index / tiles_per_view() * view;
        const uint32_t first = view_first + index % tiles_per_view() * tile;
        return {first, min(first + tile, min(view_first + view, extent))};
    }
};

// Some rows and columns of one matrix of the tensor.
struct Piece {
    uint32_t first;  // the index of its first element in the whole tensor
    uint32_t rows;
    uint32_t cols;
    uint32_t pitch;
};

// A tensor of lower rank has outer extents of 1.
struct Walk {
    Axis batch;
    Axis matrix;
    Axis row;
    Axis col;

    AICORE uint32_t tiles() const { return batch.tiles() * matrix.tiles() * row.tiles() * col.tiles(); }

    // Visits the pieces of one tile, each no larger than Layout allows.
    template <typename Layout, typename Visit>
    AICORE void for_each_piece(uint32_t tile, Visit& visit) const {
        const Span cols = col.take(tile), rows = row.take(tile);
        const Span matrices = matrix.take(tile), batches = batch.take(tile);
        const uint32_t width = min(Layout::kMostCols, cols.end - cols.first);
        const uint32_t height = Layout::most_rows(width);
        for (uint32_t b = batches.first; b < batches.end; ++b) {
            for (uint32_t m = matrices.first; m < matrices.end; ++m) {
                for (uint32_t r = rows.first; r < rows.end; r += height) {
                    const uint32_t row_first = ((b * matrix.extent + m) * row.extent + r) * col.extent;
                    for (uint32_t c = cols.first; c < cols.end; c += width) {
                        visit(Piece{row_first + c, min(height, rows.end - r), min(width, cols.end - c), col.extent});
                    }
                }
            }
        }
    }
};

}  // namespace quant_mx
