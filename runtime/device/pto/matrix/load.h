// TLOAD and TFILLPAD of Mat tiles, which fill L1 on MTE2.
#pragma once

#include <pto/matrix/tiles.h>
#include <pto/ops/load_store.h>

namespace pto {
namespace detail {

PTO_INTERNAL uint32_t at_most(uint32_t count, int64_t most) { return count < most ? count : most; }

// The tensor's first `Count` dimensions must have one index each.
template <int Count, typename GlobalData>
PTO_INTERNAL void require_one_matrix(const GlobalData& tensor) {
    if constexpr (Count > 0) {
        constexpr int64_t kStatic = GlobalData::Shape::staticShape[Count - 1];
        static_assert(kStatic == 1 || kStatic == DYNAMIC, "a copy that changes the layout moves a single matrix");
        if (tensor.GetShape(Count - 1) != 1) trap();  // a copy that changes the layout moves a single matrix
        require_one_matrix<Count - 1>(tensor);
    }
}

// Cuts the lines of a matrix into blocks, and stacks the blocks at each depth `pitch` blocks apart. In GM, each line
// is contiguous or else each depth is, and these runs are `gm_stride` bytes apart.
template <typename Word, bool LinesAreContiguous>
PTO_INTERNAL void load_into_blocks(__cbuf__ void* to, const __gm__ void* from, Extent extent, int64_t gm_stride,
                                   uint64_t pitch) {
    set_mte2_nz_para(1 | 1 << 16 | pitch << 32);
    if constexpr (LinesAreContiguous) {
        copy_gm_to_cbuf_multi_nd2nz((__cbuf__ Word*)to, from, 0, gm_stride, 0, extent.lines, extent.depth, 0, false);
    } else {
        copy_gm_to_cbuf_multi_dn2nz((__cbuf__ Word*)to, from, 0, gm_stride, 0, extent.lines, extent.depth, 0, false);
    }
}

template <typename Mat, typename GlobalData>
PTO_INTERNAL void load_fractals(Mat& tile, const GlobalData& tensor) {
    using T = typename Mat::DType;
    constexpr bool kRowMajor = GlobalData::layout == Layout::ND;
    constexpr bool kLinesAreContiguous = kIsNz<Mat> == kRowMajor;
    static_assert(
        kHoldsFractals<Mat> && sizeof(T) <= 4,
        "TLOAD: an NZ or ZN Mat tile must be whole fractals of 16 by 32 bytes, with elements of up to 32 bits");
    static_assert(kLinesAreContiguous || !kIsFp4<T>, "TLOAD cannot transpose fp4: NZ needs an ND tensor, and ZN DN");

    require_one_matrix<3>(tensor);
    Extent extent = along_lines<Mat>(at_most(tile.GetValidRow(), tensor.GetShape(3)),
                                     at_most(tile.GetValidCol(), tensor.GetShape(4)));
    if constexpr (kIsFp4<T>) extent.depth = bytes_of<T>(extent.depth);
    load_into_blocks<Bits<T>, kLinesAreContiguous>(
        tile.data(), tensor.data(), extent, bytes_of<T>(tensor.GetStride(kRowMajor ? 3 : 4)), kCapacity<Mat>.lines);
}

template <typename Mat, typename GlobalData>
PTO_INTERNAL void load_scales(Mat& tile, const GlobalData& tensor) {
    constexpr Layout kOrder = GlobalData::layout;
    static_assert(kHoldsScales<Mat> && kIsZz<Mat> == kIsLeftMxLayout<kOrder>,
                  "TLOAD: MX_A scales need a ZZ tile and MX_B scales an NN tile, of whole 32-byte fractals");

    const Extent valid = valid_extent(tile);
    if (valid.depth % 2 != 0) trap();  // scales come in pairs
    constexpr uint32_t kPitch = kCapacity<Mat>.depth / 2;
    if constexpr (kOrder == Layout::MX_A_ZZ || kOrder == Layout::MX_B_NN) {
        // The matrices of dimension 0 follow one another in the tile.
        const uint32_t pairs = at_most(valid.depth / 2, tensor.GetShape(2));
        uint32_t bands_left = CeilDivision(valid.lines, FRACTAL_NZ_ROW);
        auto address = (uint64_t)tile.data();
        for (int64_t matrix = 0; matrix < tensor.GetShape(0) && bands_left > 0; ++matrix) {
            const uint32_t bands = take(bands_left, tensor.GetShape(1));
            Load<Mat>::copy({address, (__gm__ uint8_t*)tensor.data() + matrix * tensor.GetStride(0), bands,
                             pairs * BLOCK_BYTE_SIZE, kPitch * BLOCK_BYTE_SIZE, tensor.GetStride(1)});
            address += bands * kPitch * BLOCK_BYTE_SIZE;
        }
    } else {
        // With a pair as one 16-bit element, the tile is the NZ form of a matrix that has a row for each pair.
        constexpr bool kPairsOutside = kOrder == Layout::MX_A_DN || kOrder == Layout::MX_B_ND;
        require_one_matrix<2>(tensor);
        const uint32_t pairs = at_most(valid.depth / 2, tensor.GetShape(kPairsOutside ? 2 : 3));
        const uint32_t lines = at_most(valid.lines, tensor.GetShape(kPairsOutside ? 3 : 2));
        load_into_blocks<uint16_t, kPairsOutside>(tile.data(), tensor.data(), {pairs, lines}, tensor.GetStride(2),
                                                  kPitch);
    }
}

// One row of values or scales has no fractals, whatever its tile says.
template <typename Mat, typename GlobalData>
PTO_INTERNAL void load_row(Mat& tile, const GlobalData& tensor) {
    const uint32_t bytes = bytes_of<typename Mat::DType>(at_most(tile.GetValidCol(), tensor.GetShape(4)));
    Load<Mat>::copy({(uint64_t)tile.data(), (__gm__ uint8_t*)tensor.data(), 1, bytes, 0, 0});
}

PTO_INTERNAL void zero_blocks(uint64_t address, uint64_t runs, uint64_t blocks, uint64_t gap) {
    if (runs > 0 && blocks > 0) create_cbuf_matrix((__cbuf__ uint16_t*)address, runs | blocks << 16 | gap << 32, 0);
}

}  // namespace detail

// Loads as much of the tile's valid region as the tensor has. A change of layout pads each line's last block with
// zeros.
template <typename Mat, typename GlobalData, typename... Events>
PTO_INST detail::RecordIf<Mat::Loc == TileType::Mat> TLOAD(Mat& dst, GlobalData& src, Events&... events) {
    static_assert(sizeof(typename Mat::DType) == sizeof(typename GlobalData::RawDType),
                  "TLOAD: the tile's and the tensor's elements must have the same size");
    TSYNC(events...);
    if constexpr (detail::kIsMxLayout<GlobalData::layout>) {
        detail::load_scales(dst, src);
    } else if constexpr (Mat::Rows == 1 && Mat::isRowMajor && GlobalData::layout == Layout::ND) {
        detail::load_row(dst, src);
    } else if constexpr (Mat::isBoxedLayout && GlobalData::layout != Layout::NZ) {
        detail::load_fractals(dst, src);
    } else {
        detail::transfer<detail::Load<Mat>>(dst, src, detail::lines_of(dst));
    }
    return {};
}

// Zeroes, in place, the blocks of a Mat tile that lie outside its valid region. It touches none that TLOAD writes.
template <typename Mat, typename... Events>
PTO_INST RecordEvent TFILLPAD(Mat& dst, Mat& src, Events&... events) {
    static_assert(Mat::Loc == TileType::Mat && detail::kHoldsFractals<Mat>,
                  "the bundled TFILLPAD takes only NZ and ZN Mat tiles");
    static_assert(Mat::PadVal == PadValue::Null || Mat::PadVal == PadValue::Zero,
                  "TFILLPAD pads a Mat tile with zeros");
    constexpr uint32_t kPerBlock = detail::kPerBlock<typename Mat::DType>;
    constexpr uint32_t kLines = detail::kCapacity<Mat>.lines;
    constexpr uint32_t kStacks = detail::kCapacity<Mat>.depth / kPerBlock;

    TSYNC(events...);
    if (dst.data() != src.data()) trap();  // a Mat tile is padded in place
    const detail::Extent valid = detail::valid_extent(src);
    const uint32_t stacks = CeilDivision(valid.depth, kPerBlock);
    const auto address = (uint64_t)dst.data();
    detail::zero_blocks(address + valid.lines * BLOCK_BYTE_SIZE, stacks, kLines - valid.lines, valid.lines);
    detail::zero_blocks(address + stacks * kLines * BLOCK_BYTE_SIZE, 1, (kStacks - stacks) * kLines, 0);
    return {};
}

}  // namespace pto
