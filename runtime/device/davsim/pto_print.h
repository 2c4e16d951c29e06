// TPRINT for both copies of PTO, in pto-isa's format. That library's own reads each element with scalar code, so the
// checks would blame it for a tile's unwritten padding, and the cores' rows would mingle.
#pragma once

#include <davsim/intrinsics/debug.h>
#include <davsim/intrinsics/sync.h>

namespace pto {

enum class PrintFormat : uint8_t;

namespace printing {

template <typename T>
constexpr const char* type_name() {
    static_assert((std::is_integral_v<T> && sizeof(T) <= 4) || std::is_same_v<T, float> || std::is_same_v<T, half>,
                  "TPRINT takes float, half and integers of up to 32 bits");
    constexpr const char* kIntegers[][2] = {{"uint8", "int8"}, {"uint16", "int16"}, {"uint32", "int32"}};
    if constexpr (std::is_integral_v<T>) return kIntegers[sizeof(T) / 2][std::is_signed_v<T>];
    return sizeof(T) == 4 ? "float32" : "float16";
}

// Prints the elements of one memory.
template <PrintFormat Format, typename T>
struct Printer {
    static constexpr int kChoice = static_cast<int>(Format);
    static constexpr int kWidth = kChoice == 2 ? 10 : 8;
    static constexpr int kPrecision = kChoice == 0 ? 4 : kChoice == 1 ? 2 : 6;

    DAVSIM_INTRINSIC void element(int64_t index, int column) const {
        const uint64_t word = davsim_peek(nullptr, (uint32_t)memory, address + index * sizeof(T), sizeof(T));
        const T value = __builtin_bit_cast(T, static_cast<decltype(davsim::raw_bits(T()))>(word));
        if (column > 0) cce::printf(" ");
        if constexpr (std::is_integral_v<T>) {
            cce::printf("%*ld", kWidth, value);
        } else {
            cce::printf("%*.*f", kWidth, kPrecision, value);
        }
    }

    DAVSIM_INTRINSIC void dashes(int column) const {
        cce::printf("%s%.*s", column > 0 ? " " : "", kWidth, "----------");
    }

    davsim::isa::Space memory;
    uint64_t address;
};

// How a tile's elements lie. A tile without fractals is taken for one of 1 x 1 fractals.
template <typename Tile>
struct TileLayout {
    using Inner = decltype(Tile::SFractal);

    static constexpr bool kHasFractals = Tile::SFractal != Inner::NoneBox;
    static constexpr bool kRowsInside = Tile::SFractal == Inner::RowMajor;
    static constexpr int kLines = kHasFractals ? 16 : 1;
    static constexpr int kLength = kHasFractals ? Tile::SFractalSize / kLines / sizeof(typename Tile::DType) : 1;
    static constexpr int kRows = kRowsInside ? kLines : kLength, kColumns = kRowsInside ? kLength : kLines;
    static constexpr const char* kName = !kHasFractals ? (Tile::isRowMajor ? "ND" : "DN")
                                         : kRowsInside ? (Tile::isRowMajor ? "Zz" : "Nz")
                                                       : (Tile::isRowMajor ? "Zn" : "Nn");

    // `height` is that of a column of fractals, in rows.
    DAVSIM_INTRINSIC static int index_of(int row, int column, int height) {
        const int fractal = Tile::isRowMajor ? row / kRows * (Tile::Cols / kColumns) + column / kColumns
                                             : column / kColumns * (height / kRows) + row / kRows;
        const int inside =
            kRowsInside ? row % kRows * kColumns + column % kColumns : column % kColumns * kRows + row % kRows;
        return fractal * kRows * kColumns + inside;
    }
};

// Lines set the valid part off from the rest.
template <PrintFormat Format, typename Tile>
__aicore__ inline void print_tile(Tile& tile, int height = Tile::Rows) {
    using T = typename Tile::DType;
    using Location = decltype(Tile::Loc);
    constexpr bool kIsVec = Tile::Loc == Location::Vec;
    static_assert(kIsVec || Tile::Loc == Location::Acc, "TPRINT takes Vec and Acc tiles on this chip");
    const Printer<Format, T> printer{kIsVec ? davsim::isa::Space::UB : davsim::isa::Space::L0C, (uint64_t)tile.data()};
    const int rows = tile.GetValidRow(), columns = tile.GetValidCol();
    const auto print_row = [&](auto print_cell) {
        for (int column = 0; column < Tile::Cols; ++column) {
            print_cell(column);
            if (column + 1 == columns && columns < Tile::Cols) cce::printf("|");
        }
        cce::printf("\n");
    };

    constexpr const char* kTypeName = type_name<T>();
    cce::printf("=== [TPRINT Tile] Data Type: %s, Layout: %s, TileType: %s ===\n", kTypeName, TileLayout<Tile>::kName,
                kIsVec ? "Vec" : "Acc");
    cce::printf("  Shape: [%d, %d], Valid Shape: [%d, %d]\n", Tile::Rows, Tile::Cols, rows, columns);
    for (int row = 0; row < Tile::Rows; ++row) {
        print_row([&](int column) { printer.element(TileLayout<Tile>::index_of(row, column, height), column); });
        if (row + 1 == rows && rows < Tile::Rows) print_row([&](int column) { printer.dashes(column); });
    }
}

template <PrintFormat Format, typename Global>
__aicore__ inline void print_global(Global& tensor) {
    using T = typename Global::RawDType;
    using Order = decltype(Global::layout);
    constexpr bool kIsNz = Global::layout == Order::NZ;
    static_assert(kIsNz || Global::layout == Order::ND || Global::layout == Order::DN,
                  "TPRINT takes global tensors that are ND, DN or NZ");
    const Printer<Format, T> printer{davsim::isa::Space::GM, (uint64_t)tensor.data()};
    const auto size = [&](int dim) -> int64_t { return tensor.GetShape(dim); };
    const auto step = [&](int dim) -> int64_t { return tensor.GetStride(dim); };
    const auto print_matrix = [&](int64_t rows, int64_t columns, auto index_of) {
        for (int row = 0; row < rows; ++row) {
            for (int column = 0; column < columns; ++column) printer.element(index_of(row, column), column);
            cce::printf("\n");
        }
    };

    constexpr const char* kTypeName = type_name<T>();
    constexpr const char* kOrderName = kIsNz ? "NZ" : Global::layout == Order::ND ? "ND" : "DN";
    cce::printf("=== [TPRINT GlobalTensor] Data Type: %s, Layout: %s ===\n", kTypeName, kOrderName);
    if constexpr (kIsNz) {
        cce::printf("  Logical Shape: [%d, %d]\n", size(2) * size(3), size(1) * size(4));
        print_matrix(size(2) * size(3), size(1) * size(4), [&](int row, int column) {
            return column / size(4) * step(1) + row / size(3) * step(2) + row % size(3) * step(3) +
                   column % size(4) * step(4);
        });
    } else {
        cce::printf("  Shape: [%d, %d, %d, %d, %d]\n", size(0), size(1), size(2), size(3), size(4));
        for (int64_t batch = 0; batch < size(0) * size(1) * size(2); ++batch) {
            const int64_t i = batch / size(2) / size(1), j = batch / size(2) % size(1), k = batch % size(2);
            cce::printf("  Batch [%d, %d, %d]:\n", i, j, k);
            print_matrix(size(3), size(4), [&](int row, int column) {
                return i * step(0) + j * step(1) + k * step(2) + row * step(3) + column * step(4);
            });
        }
    }
}

// The first that fits is chosen.
template <PrintFormat Format, typename Tile, typename = typename Tile::TileDType>
DAVSIM_INTRINSIC void print(Tile& tile, int /*preferred*/) {
    static_assert(Tile::Loc == decltype(Tile::Loc)::Vec, "TPRINT needs a second operand in GM for all but Vec tiles");
    printing::print_tile<Format>(tile);
}

template <PrintFormat Format, typename Global>
DAVSIM_INTRINSIC void print(Global& tensor, long /*otherwise*/) {
    printing::print_global<Format>(tensor);
}

}  // namespace printing

// Behind TPRINT, whose barrier is documented.
template <PrintFormat Format, typename T>
DAVSIM_INTRINSIC void TPRINT_IMPL(T& source) DAVSIM_PREFERRED {
    pipe_barrier(PIPE_ALL);
    printing::print<Format>(source, 0);
}

// A card passes the tile through `scratch`.
template <PrintFormat Format, typename Tile, typename Global>
DAVSIM_INTRINSIC void TPRINT_IMPL(Tile& tile, Global& /*scratch*/) DAVSIM_PREFERRED {
    pipe_barrier(PIPE_ALL);
    printing::print_tile<Format>(tile);
}

}  // namespace pto
