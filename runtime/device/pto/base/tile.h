// Tiles: matrices of fixed capacity in on-chip memory, of which a top-left part is valid.
#pragma once

#include <pto/base/elements.h>

namespace pto {

enum class TileType { Vec, Mat, Left, Right, Acc, Bias, Scaling, ScaleLeft, ScaleRight };
enum class BLayout { RowMajor, ColMajor };           // the order of elements, or of fractals if there are any
enum class SLayout { NoneBox, RowMajor, ColMajor };  // the order inside a fractal
enum class PadValue { Null, Zero, Max, Min };
enum class CompactMode { Null, Normal, RowPlusOne };

struct TileConfig {
    static constexpr int alignedSize = BLOCK_BYTE_SIZE;
    static constexpr int fractalABSize = 512;
    static constexpr int fractalCSize = 1024;
    static constexpr int fractalMxSize = 32;
};

namespace detail {

// Only its type is of use: a pointer into the memory that holds such a tile.
template <TileType Location, typename T>
AICORE constexpr auto pointer_into() {
    if constexpr (Location == TileType::Vec) {
        return static_cast<__ubuf__ T*>(nullptr);
    } else if constexpr (Location == TileType::Mat) {
        return static_cast<__cbuf__ T*>(nullptr);
    } else if constexpr (Location == TileType::Left || Location == TileType::ScaleLeft) {
        return static_cast<__ca__ T*>(nullptr);
    } else if constexpr (Location == TileType::Right || Location == TileType::ScaleRight) {
        return static_cast<__cb__ T*>(nullptr);
    } else if constexpr (Location == TileType::Acc) {
        return static_cast<__cc__ T*>(nullptr);
    } else if constexpr (Location == TileType::Bias) {
        return static_cast<__biasbuf__ T*>(nullptr);
    } else {
        return static_cast<__fbuf__ T*>(nullptr);
    }
}

AICORE constexpr size_t memory_bytes(TileType location) {
    switch (location) {
        case TileType::Mat: return 512 * 1024;
        case TileType::Vec:
        case TileType::Acc: return 256 * 1024;
        case TileType::Left:
        case TileType::Right: return 64 * 1024;
        default: return 4 * 1024;
    }
}

}  // namespace detail

template <TileType Location, typename Element, int RowCount, int ColCount, BLayout Outer = BLayout::RowMajor,
          int ValidRows = RowCount, int ValidCols = ColCount, SLayout Inner = SLayout::NoneBox,
          int FractalBytes = TileConfig::fractalABSize, PadValue Pad = PadValue::Null,
          CompactMode Compaction = CompactMode::Null>
class Tile {
public:
    using DType = Element;
    using TileDType = decltype(detail::pointer_into<Location, Element>());

    static constexpr TileType Loc = Location;
    static constexpr int Rows = RowCount;
    static constexpr int Cols = ColCount;
    static constexpr int Numel = Rows * Cols;
    static constexpr int ValidRow = ValidRows;
    static constexpr int ValidCol = ValidCols;
    static constexpr BLayout BFractal = Outer;
    static constexpr SLayout SFractal = Inner;
    static constexpr int SFractalSize = FractalBytes;
    static constexpr PadValue PadVal = Pad;
    static constexpr CompactMode Compact = Compaction;
    static constexpr bool isRowMajor = Outer == BLayout::RowMajor;
    static constexpr bool isBoxedLayout = Inner != SLayout::NoneBox;
    static constexpr int RowStride = isRowMajor ? Cols : 1;
    static constexpr int ColStride = isRowMajor ? 1 : Rows;

    static_assert(Rows > 0 && Cols > 0, "a tile needs at least one row and one column");
    static_assert(ValidRow >= DYNAMIC && ValidRow <= Rows && ValidCol >= DYNAMIC && ValidCol <= Cols,
                  "a tile's valid rows and columns must be DYNAMIC or fit its capacity");
    static_assert(
        isBoxedLayout || (isRowMajor ? Cols : Rows) * sizeof(Element) % BLOCK_BYTE_SIZE == 0,
        "each row of a row-major tile, and each column of a column-major one, must be a multiple of 32 bytes");

    // A DYNAMIC extent that is not given is the tile's capacity.
    Tile() = default;

    PTO_INTERNAL explicit Tile(uint32_t extent) : rows_(extent), cols_(extent) {
        static_assert((ValidRow == DYNAMIC) != (ValidCol == DYNAMIC), "Tile(extent) needs exactly one DYNAMIC extent");
    }

    PTO_INTERNAL Tile(uint32_t rows, uint32_t cols) : rows_(rows), cols_(cols) {
        static_assert(ValidRow == DYNAMIC && ValidCol == DYNAMIC, "Tile(rows, cols) needs two DYNAMIC extents");
    }

    PTO_INTERNAL uint32_t GetValidRow() const { return ValidRow == DYNAMIC ? rows_ : ValidRow; }
    PTO_INTERNAL uint32_t GetValidCol() const { return ValidCol == DYNAMIC ? cols_ : ValidCol; }

    PTO_INTERNAL TileDType& data() { return data_; }
    PTO_INTERNAL TileDType data() const { return data_; }

    // Until ResetMadMode, the cube rounds float operands to 10 bits of fraction. These set CTRL for the whole core.
    PTO_INTERNAL void SetMadTF32Mode(RoundMode rounding = RoundMode::CAST_ROUND) {
        if (rounding != RoundMode::CAST_RINT && rounding != RoundMode::CAST_ROUND) trap();  // TF32 rounds to nearest
        ResetMadMode();
        set_ctrl(get_ctrl() | kTf32 | (rounding == RoundMode::CAST_ROUND ? kTf32Ties : 0));
    }
    PTO_INTERNAL void ResetMadMode() { set_ctrl(get_ctrl() & ~(kTf32 | kTf32Ties)); }

    // The rows from one column of an Acc tile's fractals to the next. The cube decides that, so a product records it.
    PTO_INTERNAL uint32_t product_rows() const { return product_rows_; }
    PTO_INTERNAL void set_product_rows(uint32_t rows) { product_rows_ = rows; }

private:
    static constexpr uint64_t kTf32 = uint64_t{1} << 46;
    static constexpr uint64_t kTf32Ties = uint64_t{1} << 47;

    TileDType data_ = nullptr;
    uint32_t product_rows_ = 0;
    uint32_t rows_ = Rows;
    uint32_t cols_ = Cols;
};

namespace detail {

template <typename T, typename = void>
inline constexpr bool kIsTile = false;
template <typename T>
inline constexpr bool kIsTile<T, std::void_t<typename T::TileDType>> = true;

// Lets an overload take part only if T is a tile, and so not an event or an option.
template <typename T>
using IfTile = std::enable_if_t<kIsTile<T>, int>;

template <typename T, TileType Location, typename = void>
inline constexpr bool kIsIn = false;
template <typename T, TileType Location>
inline constexpr bool kIsIn<T, Location, std::enable_if_t<T::Loc == Location>> = true;

// The layouts: rows, columns, columns of 32-byte-wide fractals, rows of 16 x 2 fractals of MX scales, and the
// transposes of the last two.
template <typename T>
inline constexpr bool kIsNd = T::isRowMajor && !T::isBoxedLayout;
template <typename T>
inline constexpr bool kIsDn = !T::isRowMajor && !T::isBoxedLayout;
template <typename T>
inline constexpr bool kIsNz = !T::isRowMajor && T::SFractal == SLayout::RowMajor;
template <typename T>
inline constexpr bool kIsZz = T::isRowMajor && T::SFractal == SLayout::RowMajor;
template <typename T>
inline constexpr bool kIsZn = T::isRowMajor && T::SFractal == SLayout::ColMajor;
template <typename T>
inline constexpr bool kIsNn = !T::isRowMajor && T::SFractal == SLayout::ColMajor;

// The bytes in a row of an NZ tile's fractals: 32, or 64 as in an Acc tile.
template <typename T>
inline constexpr uint32_t kFractalRowBytes = T::SFractalSize / FRACTAL_NZ_ROW;

template <typename T>
inline constexpr uint32_t kRowBytes = bytes_of<typename T::DType>(T::Cols);

template <typename To, typename T>
PTO_INTERNAL __ubuf__ To* data_as(const T& tile) {
    static_assert(T::Loc == TileType::Vec, "this operation needs TileType::Vec tiles");
    return (__ubuf__ To*)tile.data();
}

}  // namespace detail

// Places a tile at a byte offset into its memory, or points a global tensor at other data.
template <typename T, typename Address>
PTO_INST void TASSIGN(T& object, Address address) {
    if constexpr (detail::kIsTile<T>) {
        static_assert(std::is_integral_v<Address>, "TASSIGN: a tile's address is a byte offset into its memory");
        object.data() = (typename T::TileDType) static_cast<uint64_t>(address);
    } else {
        static_assert(std::is_convertible_v<Address, typename T::DType*>,
                      "TASSIGN: a global tensor needs a pointer to its own element type");
        object.SetAddr(address);
    }
}

template <size_t Address, typename T>
PTO_INST void TASSIGN(T& tile) {
    static_assert(Address % BLOCK_BYTE_SIZE == 0, "TASSIGN: the address must be a multiple of 32");
    static_assert(Address + detail::bytes_of<typename T::DType>(T::Numel) <= detail::memory_bytes(T::Loc),
                  "TASSIGN: the tile ends beyond the memory that holds it");
    TASSIGN(tile, Address);
}

}  // namespace pto
