// TMOV, which copies a tile or rearranges it into fractals on V, and TRESHAPE, which only renames one.
#pragma once

#include <pto/ops/map.h>

namespace pto {
namespace detail {

// Each 32 bytes of a row go to a column of fractals of their own.
template <typename Dst, typename Src>
PTO_INTERNAL void move_to_nz(Dst& dst, const Src& src) {
    using T = typename Src::DType;
    static_assert(sizeof(T) <= 4 && sizeof(typename Dst::DType) == sizeof(T),
                  "TMOV to NZ: both tiles need elements of one size, of at most 32 bits");
    static_assert(kRowBytes<Src> % BLOCK_BYTE_SIZE == 0, "TMOV to NZ: source rows must be a multiple of 32 bytes");
    static_assert(Dst::SFractalSize == TileConfig::fractalABSize, "TMOV to NZ makes fractals of 512 bytes");

    const uint16_t rows = dst.GetValidRow();
    const uint32_t bytes = bytes_of<T>(dst.GetValidCol());
    const uint16_t steps = CeilDivision(bytes, REPEAT_BYTE);
    // The spare row puts the eight blocks of a register in eight bank groups.
    const uint32_t pitch =
        CeilDivision(rows, FRACTAL_NZ_ROW) * FRACTAL_NZ_ROW + (Dst::Compact == CompactMode::RowPlusOne ? 1 : 0);
    __ubuf__ uint8_t* from = data_as<uint8_t>(src);
    __ubuf__ uint8_t* to = data_as<uint8_t>(dst);
    __VEC_SCOPE__ {
        RegTensor<uint8_t> blocks;
        uint32_t remaining = bytes;
        for (uint16_t step = 0; step < steps; ++step) {
            MaskReg active = CreatePredicate<uint8_t>(remaining);
            __ubuf__ uint8_t* next = to + step * pitch * REPEAT_BYTE;
            for (uint16_t row = 0; row < rows; ++row) {
                vlds(blocks, from, row * kRowBytes<Src> + step * REPEAT_BYTE, NORM);
                vsstb(blocks, next, pitch << 16 | 1, active, POST_UPDATE);
            }
        }
    }
}

// A fractal is one pair of scales from each of 16 rows, so a gather of 16-bit pairs makes eight fractals at once.
template <typename Dst, typename Src>
PTO_INTERNAL void move_to_zz(Dst& dst, const Src& src) {
    static_assert(kIsZz<Dst> && Dst::SFractalSize == TileConfig::fractalMxSize && kIsNd<Src>,
                  "TMOV with a scratch tile goes from a row-major tile to a ZZ tile with 32-byte fractals");
    static_assert(sizeof(typename Dst::DType) == 1 && sizeof(typename Src::DType) == 1,
                  "TMOV to ZZ: scales are one byte each");
    static_assert(Dst::Cols % 2 == 0, "TMOV to ZZ: each row needs an even number of scales");

    if (dst.GetValidCol() % 2 != 0) trap();  // each row needs an even number of scales
    const uint32_t pairs = dst.GetValidCol() / 2;
    const uint32_t pitch = Src::Rows == 1 ? pairs : Src::Cols / 2;
    const uint32_t band_pairs = pairs * FRACTAL_NZ_ROW;
    const uint16_t bands = CeilDivision(dst.GetValidRow(), FRACTAL_NZ_ROW);
    const uint16_t steps = CeilDivision(band_pairs, kLanes<uint16_t>);
    uint32_t rows_left = dst.GetValidRow();
    __ubuf__ uint16_t* from = data_as<uint16_t>(src);
    __ubuf__ uint16_t* to = data_as<uint16_t>(dst);
    __VEC_SCOPE__ {
        RegTensor<int16_t> lane, fractal, row, first, index;
        RegTensor<uint16_t> gathered;
        MaskReg all = pset_b16(PAT_ALL);
        vci(lane, 0, INC_ORDER);
        vshrs(fractal, lane, 4, all, MODE_ZEROING);
        vshls(row, fractal, 4, all, MODE_ZEROING);
        vsub(row, lane, row, all, MODE_ZEROING);
        vmuls(first, row, static_cast<int16_t>(pitch), all, MODE_ZEROING);
        vadd(first, first, fractal, all, MODE_ZEROING);
        for (uint16_t band = 0; band < bands; ++band) {
            const auto rows = static_cast<int16_t>(take(rows_left, FRACTAL_NZ_ROW));
            uint32_t remaining = band_pairs;
            for (uint16_t step = 0; step < steps; ++step) {
                MaskReg active = CreatePredicate<uint16_t>(remaining);
                // The gather gives zeros for the rows that the last band lacks.
                MaskReg present;
                vcmps_lt(present, row, rows, active);
                vadds(index, first, static_cast<int16_t>(step * 8), all, MODE_ZEROING);
                vgather2(gathered, from + band * FRACTAL_NZ_ROW * pitch, as<uint16_t>(index), present);
                vsts(gathered, to, band * band_pairs + step * kLanes<uint16_t>, NORM_B16, active);
            }
        }
    }
}

}  // namespace detail

template <typename Dst, typename Src, typename... Events>
PTO_INST detail::RecordIf<Src::Loc == TileType::Vec, Events...> TMOV(Dst& dst, Src& src, Events&... events) {
    static_assert(Dst::Loc == TileType::Vec, "the bundled TMOV takes a Vec tile only to another Vec tile");
    static_assert(detail::kIsNd<Src> && (detail::kIsNd<Dst> || detail::kIsNz<Dst>),
                  "TMOV goes from a row-major tile to a row-major or NZ tile, or with a scratch tile to ZZ");
    TSYNC(events...);
    if constexpr (detail::kIsNz<Dst>) {
        detail::move_to_nz(dst, src);
    } else {
        detail::map<Op::TMOV_V2V>(dst, detail::elements(src));
    }
    return {};
}

// A source with one static row holds the scales of all rows with no gaps. The indices stay in registers, so the
// scratch tile is not touched.
template <typename Dst, typename Src, typename Tmp, detail::IfTile<Tmp> = 0, typename... Events>
PTO_INST detail::RecordIf<Src::Loc == TileType::Vec> TMOV(Dst& dst, Src& src, Tmp& /*tmp*/, Events&... events) {
    TSYNC(events...);
    detail::move_to_zz(dst, src);
    return {};
}

// Makes dst another view of src's bytes.
template <typename Dst, typename Src, typename... Events>
PTO_INST RecordEvent TRESHAPE(Dst& dst, Src& src, Events&... events) {
    static_assert(Dst::Numel * sizeof(typename Dst::DType) == Src::Numel * sizeof(typename Src::DType),
                  "TRESHAPE: both tiles must hold the same number of bytes");
    static_assert(Dst::isBoxedLayout == Src::isBoxedLayout, "TRESHAPE cannot add or remove fractals; TMOV adds them");
    static_assert(Dst::Loc == Src::Loc, "TRESHAPE: both tiles must be in one memory");
    TSYNC(events...);
    dst.data() = (typename Dst::TileDType)src.data();
    return {};
}

}  // namespace pto
