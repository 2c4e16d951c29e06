// Transpose. Its tiling is a list of words, whose meaning depends on the kind.
#include <cstring>

#include "runtime/host/tiling/calls/answer.h"
#include "tiling/calls/layout.h"

using namespace davsim::tiling::calls;

namespace {

// Ascend C's TransposeType. The first six take {B, N, S, D}: batches of N heads, each of S rows of D elements.
enum class TransposeKind : uint32_t {
    SwapHeadsToNd = 1,
    SwapHeadsToNz,
    SplitHeadsToNz,
    SplitHeadsToNd,
    MergeHeadsToNd,
    MergeHeadsToNz,
    Matrix,
    SwapLastAxes = 13,
    SwapFirstAxes,
    ReverseAxes,
    NdToNz,
};

using TilingWords = std::vector<uint64_t>;

constexpr uint64_t kFractal = kFractalSide * kFractalSide;
constexpr uint64_t kMostRepeats = 255;

struct Heads {
    Heads(const ge::Shape& shape, uint32_t type_size) {
        require_type_size(type_size, {2, 4});
        const auto axes = axes_of(shape, 4, "B, N, S, H / N");
        block = kBlockBytes / type_size;
        b = axes[0];
        n = axes[1];
        d = axes[3];
        h = n * d;
        padded_s = padded(axes[2], kFractalSide);
        padded_d = padded(d, kFractalSide);
        padded_h = padded(h, kFractalSide);
        column = padded_s * kFractalSide;
    }

    uint64_t block;  // elements of 32 bytes
    uint64_t b, n, d, h;
    uint64_t padded_s, padded_d, padded_h;
    uint64_t column;  // elements of the fractals that cover all S rows
};

// A column goes through temporary space in rounds of `round` elements.
TilingWords swap_heads(const Heads& x, uint64_t round) {
    const uint64_t rounds = x.column / round;
    const uint64_t round_rows = round / kFractalSide;
    const uint64_t head = x.padded_s * x.padded_d;
    const uint64_t output_row = x.n * x.padded_d;
    return {x.block,
            x.b,
            x.n,
            x.padded_d,
            x.padded_s,
            x.padded_d / kFractalSide,
            round,
            round_rows,
            x.column,
            rounds,
            x.column % round,
            head,
            x.n * head,
            output_row,
            x.n * kFractalSide,
            rounds * round_rows * output_row};
}

TilingWords split_or_merge_heads(const Heads& x, TransposeKind kind) {
    const uint64_t row_blocks = kFractalSide / x.block;
    const uint64_t h_fractals = x.padded_h / kFractalSide;
    const uint64_t s_fractals = x.padded_s / kFractalSide;
    const uint64_t d_fractals = x.padded_d / kFractalSide;
    const uint64_t gap = x.padded_d - x.d;
    const uint64_t head = x.padded_s * x.padded_d;
    const uint64_t split_batch = x.n * head;
    const uint64_t merged_batch = x.padded_s * x.padded_h;
    if (kind == TransposeKind::SplitHeadsToNz)
        return {x.block,          x.b,         x.n,         x.d,        row_blocks, x.h, h_fractals,
                s_fractals,       x.padded_h,  x.padded_s,  d_fractals, x.padded_d, gap, x.column,
                x.n * d_fractals, split_batch, merged_batch};
    if (kind == TransposeKind::SplitHeadsToNd)
        return {x.block,
                x.b,
                x.n,
                x.d,
                x.h,
                h_fractals,
                s_fractals,
                d_fractals,
                x.padded_d,
                gap,
                x.column,
                x.n * d_fractals,
                head,
                x.padded_d * kFractalSide,
                x.padded_d * x.block,
                split_batch,
                merged_batch,
                row_blocks};
    return {x.block,
            x.b,
            x.n,
            x.d,
            x.h,
            h_fractals,
            s_fractals,
            d_fractals,
            x.padded_h,
            x.column,
            x.padded_h * kFractalSide,
            x.padded_h * x.block,
            split_batch,
            merged_batch,
            row_blocks};
}

TilingWords transpose_matrix(const ge::Shape& shape, uint32_t type_size) {
    require_type_size(type_size, {2, 4});
    const auto axes = axes_of(shape, 2, "H, W");
    const uint64_t block = kBlockBytes / type_size;
    require(axes[0] % kFractalSide == 0 && axes[1] % kFractalSide == 0, "H and W must be multiples of 16");
    require(axes[1] / block <= kMostRepeats, "a row is over 255 blocks of 32 bytes");
    return {block, axes[0], axes[1], axes[0] / kFractalSide, axes[0], axes[1] / block};
}

TilingWords permute_axes(const ge::Shape& shape, uint32_t type_size, TransposeKind kind) {
    if (kind == TransposeKind::NdToNz) require_type_size(type_size, {1});
    require_type_size(type_size, {1, 2, 4});
    if (kind == TransposeKind::NdToNz || (kind == TransposeKind::SwapLastAxes && shape.GetDimNum() == 2)) {
        const auto axes = axes_of(shape, 2, "H, W");
        return {1, axes[0], axes[1]};
    }
    const auto axes = axes_of(shape, 3, "N, H, W");
    return {axes.begin(), axes.end()};
}

struct TransposePlan {
    Space space;
    TilingWords words;
};

TransposePlan plan_transpose(const ge::Shape& shape, uint32_t type_size, TransposeKind kind, uint64_t space) {
    switch (kind) {
        case TransposeKind::SwapHeadsToNd:
        case TransposeKind::SwapHeadsToNz: {
            const Heads heads(shape, type_size);
            const uint64_t most = std::min(heads.column, kMostRepeats * kFractal);
            const uint64_t round = std::clamp(space / type_size / kFractal * kFractal, kFractal, most);
            return {{kFractal * type_size, most * type_size}, swap_heads(heads, round)};
        }
        case TransposeKind::SplitHeadsToNz:
        case TransposeKind::SplitHeadsToNd:
        case TransposeKind::MergeHeadsToNd:
        case TransposeKind::MergeHeadsToNz:
            return {{2 * kFractal * type_size}, split_or_merge_heads({shape, type_size}, kind)};
        case TransposeKind::Matrix: return {kUntouched, transpose_matrix(shape, type_size)};
        case TransposeKind::SwapLastAxes:
        case TransposeKind::SwapFirstAxes:
        case TransposeKind::ReverseAxes:
        case TransposeKind::NdToNz: return {kUntouched, permute_axes(shape, type_size, kind)};
    }
    throw Refusal("the kind of transpose must be from 1 to 7 or from 13 to 16");
}

}  // namespace

namespace AscendC {

void GetTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t kind, uint32_t& max,
                               uint32_t& min) {
    give_space(__func__, max, min, [&] { return plan_transpose(shape, type_size, TransposeKind{kind}, 0).space; });
}

void GetTransposeTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, uint32_t kind,
                            optiling::ConfusionTransposeTiling& tiling) {
    give_tiling(__func__, tiling, [&] {
        const TransposePlan plan = plan_transpose(shape, type_size, TransposeKind{kind}, space);
        if (TransposeKind{kind} < TransposeKind::Matrix) require_space(space, plan.space.min);
        const std::vector<uint32_t> words(plan.words.begin(), plan.words.end());
        std::memcpy(static_cast<void*>(&tiling), words.data(), words.size() * sizeof(uint32_t));
    });
}

void GetConfusionTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t kind, uint32_t& max,
                                        uint32_t& min) {
    GetTransposeMaxMinTmpSize(shape, type_size, kind, max, min);
}

void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, uint32_t kind,
                                     optiling::ConfusionTransposeTiling& tiling) {
    GetTransposeTilingInfo(shape, space, type_size, kind, tiling);
}

void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size,
                                         optiling::ConfusionTransposeTiling& tiling) {
    GetTransposeTilingInfo(shape, space, type_size, static_cast<uint32_t>(TransposeKind::Matrix), tiling);
}

}  // namespace AscendC
