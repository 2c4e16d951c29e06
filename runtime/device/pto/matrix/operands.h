// TEXTRACT and TMOV from Mat tiles: the cube's operands, scales and bias on MTE1, and FIX's parameters on FIX.
#pragma once

#include <pto/matrix/tiles.h>

namespace pto {
namespace detail {

// `operands` are load_cbuf_to_ca's, after its two addresses.
template <typename Dst, typename... Operands>
PTO_INTERNAL void load_l0(uint64_t to, __cbuf__ void* from, Operands... operands) {
    using T = typename Dst::DType;
    if constexpr (Dst::Loc == TileType::Left && kIsFp4<T>) {
        load_cbuf_to_ca_s4((__ca__ T*)to, (__cbuf__ T*)from, operands...);
    } else if constexpr (Dst::Loc == TileType::Left) {
        load_cbuf_to_ca((__ca__ T*)to, (__cbuf__ T*)from, operands...);
    } else if constexpr (kIsFp4<T>) {
        load_cbuf_to_cb_s4((__cb__ T*)to, (__cbuf__ T*)from, operands...);
    } else {
        load_cbuf_to_cb((__cb__ T*)to, (__cbuf__ T*)from, operands...);
    }
}

// The cube takes an operand's pitch from its valid lines, so that is how the fractals are laid out.
template <typename Dst, typename Src>
PTO_INTERNAL void extract_fractals(Dst& dst, Src& src, uint32_t row, uint32_t col) {
    constexpr uint32_t kDepth = kPerBlock<typename Src::DType>;
    static_assert(kHoldsFractals<Src> && kHoldsFractals<Dst> && kIsNz<Dst> == (Dst::Loc == TileType::Left),
                  "a TileLeft or TileRight comes from an NZ or ZN tile, and both are whole fractals of 16 by 32 bytes");

    const Extent start = along_lines<Src>(row, col);
    if (start.lines % FRACTAL_NZ_ROW != 0 || start.depth % kDepth != 0) trap();  // a window starts at a fractal
    const uint32_t first_band = start.lines / FRACTAL_NZ_ROW, first_stack = start.depth / kDepth;
    const Extent valid = valid_extent(dst);
    const uint32_t pitch = CeilDivision(valid.lines, FRACTAL_NZ_ROW);
    constexpr uint32_t kSrcPitch = kCapacity<Src>.lines / FRACTAL_NZ_ROW;
    const auto to = (uint64_t)dst.data();

    if constexpr (kIsNz<Src> == kIsNz<Dst>) {
        load_l0<Dst>(to, src.data(), first_band, first_stack, pitch, CeilDivision(valid.depth, kDepth), kSrcPitch,
                     pitch, false);
    } else {
        // Transposing works on squares of whole fractals.
        constexpr uint32_t kSide = kDepth > FRACTAL_NZ_ROW ? kDepth : FRACTAL_NZ_ROW;
        constexpr uint32_t kSquareBands = kSide / FRACTAL_NZ_ROW;
        static_assert(Dst::Rows % kSide == 0 && Dst::Cols % kSide == 0,
                      "a transposed operand's rows and columns are multiples of 16, or 32 for 8 bits, or 64 for fp4");
        const uint32_t squares = CeilDivision(valid.depth, kSide);
        const uint32_t stacks = round_up(valid.lines, kSide) / kDepth;
        // When the squares overhang the pitch they go a row at a time, each over the overhang of the one before.
        const uint32_t at_once = pitch % kSquareBands == 0 ? squares : 1;
        for (uint32_t square = 0; square < squares; square += at_once) {
            load_l0<Dst>(to + square * pitch * CUBE_BLOCK_SIZE, src.data(), first_band + square * kSquareBands,
                         first_stack, at_once * kSquareBands, stacks, kSrcPitch, pitch, true);
        }
    }
}

// A Left tile of one row is a plain vector, which moves a fractal's worth at a time.
template <typename Dst, typename Src>
PTO_INTERNAL void extract_vector(Dst& dst, Src& src, uint32_t col) {
    using T = typename Src::DType;
    static_assert(Src::Rows == 1 && Src::isRowMajor && kRowBytes<Dst> % CUBE_BLOCK_SIZE == 0,
                  "a TileLeft of one row is a multiple of 512 bytes, and comes from a row-major Mat tile of one row");
    const uint32_t fractals = CeilDivision(bytes_of<T>(dst.GetValidCol()), CUBE_BLOCK_SIZE);
    load_l0<Dst>((uint64_t)dst.data(), (__cbuf__ uint8_t*)src.data() + bytes_of<T>(col), 0, 0, 1, fractals, 1, 1,
                 false);
}

template <typename Dst, typename Src>
PTO_INTERNAL void extract_scales(Dst& dst, Src& src, uint32_t row, uint32_t col) {
    constexpr bool kLeft = Dst::Loc == TileType::ScaleLeft;
    constexpr bool kVector = kLeft && Dst::Rows == 1 && Src::Rows == 1;
    static_assert(
        kVector || (kHoldsScales<Src> && kIsZz<Src> == kLeft && Dst::SFractal == Src::SFractal),
        "a TileLeftScale comes from a ZZ tile and a TileRightScale from an NN tile, of whole 32-byte fractals");

    constexpr uint32_t kDepth = kVector ? BLOCK_BYTE_SIZE : 2;
    const Extent start = along_lines<Src>(row, col);
    if (start.lines % FRACTAL_NZ_ROW != 0 || start.depth % kDepth != 0) trap();  // a window starts at a fractal
    const Extent valid = valid_extent(dst);
    const uint32_t bands = CeilDivision(valid.lines, FRACTAL_NZ_ROW), pitch = CeilDivision(valid.depth, kDepth);
    constexpr uint32_t kSrcPitch = CeilDivision(kCapacity<Src>.depth, kDepth);
    if constexpr (kLeft) {
        load_cbuf_to_ca_mx((uint64_t)dst.data(), src.data(), start.lines / FRACTAL_NZ_ROW, start.depth / kDepth, bands,
                           pitch, kSrcPitch, pitch);
    } else {
        load_cbuf_to_cb_mx((uint64_t)dst.data(), src.data(), start.lines / FRACTAL_NZ_ROW, start.depth / kDepth, bands,
                           pitch, kSrcPitch, pitch);
    }
}

template <typename Dst, typename Src>
PTO_INTERNAL void move_bias(Dst& dst, Src& src) {
    using From = typename Src::DType;
    using To = typename Dst::DType;
    static_assert(
        std::is_same_v<To, int32_t> ? std::is_same_v<From, int32_t> : std::is_same_v<To, float> && kIsFloat<From>,
        "a Bias tile is int32_t from int32_t, or float from float, half or bfloat16_t");
    static_assert(Src::Rows == 1 && Dst::Rows == 1 && Dst::Cols % FRACTAL_NZ_ROW == 0,
                  "a Bias tile is one row, of a multiple of 64 bytes");
    const uint32_t bytes = round_up(dst.GetValidCol(), FRACTAL_NZ_ROW) * sizeof(From);
    copy_cbuf_to_bt((uint64_t)dst.data(), src.data(), std::is_same_v<From, half>, 1, bytes / BLOCK_BYTE_SIZE, 0, 0);
}

template <typename Dst, typename Src>
PTO_INTERNAL void move_parameters(Dst& dst, Src& src) {
    static_assert(sizeof(typename Src::DType) == 8 && sizeof(typename Dst::DType) == 8 && Src::Rows == 1 &&
                      Dst::Rows == 1 && Dst::Cols % FRACTAL_NZ_ROW == 0,
                  "a Scaling tile is one row of 64-bit parameters, of a multiple of 128 bytes");
    constexpr uint32_t kPerUnit = 8;  // the length counts 64 bytes
    copy_cbuf_to_fbuf(dst.data(), src.data(), 1, round_up(dst.GetValidCol(), FRACTAL_NZ_ROW) / kPerUnit, 0, 0);
}

}  // namespace detail

// Fills dst's valid region from the window of a Mat tile that starts at (row, col).
template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TEXTRACT(Dst& dst, Src& src, uint16_t row = 0, uint16_t col = 0, Events&... events) {
    constexpr bool kScales = Dst::Loc == TileType::ScaleLeft || Dst::Loc == TileType::ScaleRight;
    static_assert(Src::Loc == TileType::Mat && (kScales || Dst::Loc == TileType::Left || Dst::Loc == TileType::Right),
                  "the bundled PTO takes windows only from a Mat tile to a Left, Right, ScaleLeft or ScaleRight tile");
    static_assert(std::is_same_v<typename Dst::DType, typename Src::DType>,
                  "an operand has the element type of the Mat tile that it comes from");
    TSYNC(events...);
    if (row + dst.GetValidRow() > Src::Rows || col + dst.GetValidCol() > Src::Cols) trap();  // the window leaves src
    if constexpr (kScales) {
        detail::extract_scales(dst, src, row, col);
    } else if constexpr (Dst::Loc == TileType::Left && Dst::Rows == 1) {
        detail::extract_vector(dst, src, col);
    } else {
        detail::extract_fractals(dst, src, row, col);
    }
    return {};
}

template <typename Dst, typename Src, typename... Events>
PTO_INST detail::RecordIf<Src::Loc == TileType::Mat, Events...> TMOV(Dst& dst, Src& src, Events&... events) {
    TSYNC(events...);
    if constexpr (Dst::Loc == TileType::Bias) {
        detail::move_bias(dst, src);
    } else if constexpr (Dst::Loc == TileType::Scaling) {
        detail::move_parameters(dst, src);
    } else {
        TEXTRACT(dst, src);
    }
    return {};
}

}  // namespace pto
