#include "tools/data/mismatch_map.h"

#include <algorithm>
#include <bit>

#include "tools/data/codes.h"

namespace davsim::data {
namespace {

constexpr uint64_t kMostRows = 32, kMostColumns = 64;  // of cells

uint64_t parts_in(uint64_t whole, uint64_t part) { return (whole + part - 1) / part; }

// The least power of two that cuts `whole` into at most `parts`.
uint64_t part_for(uint64_t whole, uint64_t parts) { return std::bit_ceil(parts_in(whole, parts)); }

uint64_t width_of(const Shape& shape) {
    const uint64_t elements = elements_of(shape), last = shape.empty() ? 1 : shape.back();
    if (last > 1 && last < elements) return last;
    if (elements <= kMostColumns) return std::max<uint64_t>(1, elements);
    return kMostColumns * part_for(elements, MismatchMap::kMostCells);
}

}  // namespace

MismatchMap::MismatchMap(const Shape& shape) : shape_(shape), width_(width_of(shape)) {
    const uint64_t height = std::max<uint64_t>(1, parts_in(elements_of(shape), width_));
    cell_rows_ = part_for(height, kMostRows);
    const uint64_t rows = parts_in(height, cell_rows_);
    cell_columns_ = part_for(width_, std::min(kMostColumns, kMostCells / rows));
    columns_ = parts_in(width_, cell_columns_);
    cells_.resize(rows * columns_);
}

}  // namespace davsim::data
