// Counts a tensor's mismatches in a small grid, for a picture of where they lie.
#pragma once

#include "tools/data/tensor.h"

namespace davsim::data {

// A row runs along the last dimension, as in a Pattern. A tensor of one row or one column is folded, as text is.
class MismatchMap {
public:
    static constexpr uint64_t kMostCells = 1024;

    struct Cell {
        uint64_t mismatches = 0;
        uint64_t first = 0;         // the offset of its first, in elements from the tensor's start
        std::string got, expected;  // of that one
    };

    explicit MismatchMap(const Shape& shape);

    Cell& cell_of(uint64_t offset) {
        return cells_[offset / width_ / cell_rows_ * columns_ + offset % width_ / cell_columns_];
    }

    const Shape& shape() const { return shape_; }
    // The elements in a row.
    uint64_t width() const { return width_; }
    // Of the tensor, in one cell. They are powers of two, as tiles mostly are.
    uint64_t cell_rows() const { return cell_rows_; }
    uint64_t cell_columns() const { return cell_columns_; }
    // Row by row.
    const std::vector<Cell>& cells() const { return cells_; }

private:
    Shape shape_;
    uint64_t width_, cell_rows_, cell_columns_;
    uint64_t columns_;  // of cells
    std::vector<Cell> cells_;
};

}  // namespace davsim::data
