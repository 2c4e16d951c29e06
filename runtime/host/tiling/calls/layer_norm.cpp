// LayerNorm in its two forms, its gradients, and the calls that compute it in steps.
#include <bit>

#include "runtime/host/tiling/calls/answer.h"
#include "tiling/calls/normalization.h"

using namespace davsim::tiling::calls;

namespace {

struct LayerShape {
    LayerShape(const ge::Shape& shape, uint32_t type_size) {
        require_type_size(type_size, {2, 4});
        require(shape.GetDimNum() == 4, "the shape must be {B, S, padded H, H}");
        const auto axes = axes_of(ge::Shape({shape.GetDim(0), shape.GetDim(1), shape.GetDim(2)}), 3, "B, S, H");
        require(shape.GetDim(3) > 0 && shape.GetDim(3) <= axes[2], "H must be from 1 to the padded H");
        b = axes[0];
        s = axes[1];
        padded_h = axes[2];
        h = shape.GetDim(3);
    }

    template <class Tiling>
    void copy_to(Tiling& tiling) const {
        tiling.bLength = b;
        tiling.sLength = s;
        tiling.hLength = padded_h;
        tiling.originalHLength = h;
    }

    uint32_t b, s, padded_h, h;
};

Space untouched_by_layer(const LayerShape& /*checked*/) { return kUntouched; }

// Two rows of floats, which the inputs can stand in for.
Space layer_grad_space(const LayerShape& layer, uint32_t type_size, bool reuse_source) {
    if (reuse_source && type_size == kFloatBytes) return kUntouched;
    return {2 * padded(layer.padded_h, kBlockFloats) * kFloatBytes};
}

// The rows' variances, and the reciprocals of their roots.
Space separate_layer_space(const ge::Shape& shape, uint32_t type_size) {
    require_type_size(type_size, {2, 4});
    return {2 * padded(axes_of(shape, 2, "A, R")[0], kBlockFloats) * kFloatBytes};
}

}  // namespace

namespace AscendC {

void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched_by_layer({shape, type_size}); });
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool,
                              optiling::LayerNormTiling& tiling) {
    give_tiling(__func__, tiling, [&] {
        const LayerShape layer(shape, type_size);
        layer.copy_to(tiling);
        tiling.meanVarSize = tiling.bsCurLength = layer.b * layer.s;
        tiling.inputXSize = tiling.bshCurLength = tiling.meanVarSize * layer.padded_h;
        tiling.tmpBufSize = tiling.oneTmpSize = space / kFloatBytes;
        tiling.loopRound = 1;
        tiling.lastDimValueBack = 1.0F / layer.h;
    });
}

void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool reuse_source,
                               optiling::LayerNormTiling& tiling) {
    GetLayerNormNDTilingInfo(shape, space, type_size, reuse_source, tiling);
}

void GetLayerNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool, bool only_output,
                               uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] {
        require(!only_output, "isOnlyOutput must be false");
        return separate_layer_space(shape, type_size);
    });
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool, bool,
                              optiling::LayerNormSeparateTiling& tiling) {
    give_tiling(__func__, tiling, [&] {
        // A kernel uses one of the two lists.
        require_space(space, separate_layer_space(shape, type_size).min / 2);
        tiling.aLength = tiling.aCurLength = tiling.meanVarSize = shape.GetDim(0);
        tiling.rLength = shape.GetDim(1);
        tiling.inputXSize = tiling.arCurLength = tiling.aLength * tiling.rLength;
        tiling.tmpBufSize = tiling.oneTmpSize = space / kFloatBytes;
        tiling.loopRound = 1;
        // A row's tail is folded onto a head whose length is a power of two. Terms are divided by a power of two,
        // which is exact and keeps their sum finite, and a second factor turns that sum into the mean.
        tiling.rHeadLength = std::max<uint32_t>(std::bit_floor(tiling.rLength), kVectorFloats);
        const auto divisor = static_cast<float>(std::bit_ceil(uint64_t{tiling.rLength}));
        tiling.k2Rec = 1.0F / divisor;
        tiling.k2RRec = divisor / tiling.rLength;
        tiling.rValueBack = 1.0F / tiling.rLength;
    });
}

void GetLayerNormGradMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool reuse_source, uint32_t& max,
                                   uint32_t& min) {
    give_space(__func__, max, min, [&] { return layer_grad_space({shape, type_size}, type_size, reuse_source); });
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max,
                                       uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched_by_layer({shape, type_size}); });
}

// NOLINTBEGIN(performance-unnecessary-value-param): the vendor's headers pass these shapes by value
void GetLayerNormGradNDTilingInfo(TensorShape shape, uint32_t space, uint32_t type_size, bool reuse_source,
                                  optiling::LayerNormGradTiling& tiling) {
    give_tiling(__func__, tiling, [&] {
        const LayerShape layer(shape, type_size);
        const uint64_t needed = layer_grad_space(layer, type_size, reuse_source).min;
        // The manual counts this space in elements and its sample in bytes, so refuse only what is short in both.
        require_space(space * kFloatBytes, needed);
        layer.copy_to(tiling);
        tiling.stackBufferSize = needed / kFloatBytes;
        tiling.nohCalSize = layer.b * layer.s;
        tiling.oneCalSize = tiling.nohCalSize * layer.padded_h;
        tiling.loopNum = 1;
        tiling.lastDimValueBack = std::bit_cast<uint32_t>(1.0F / layer.h);
        tiling.lastDimValueBackMulTwo = std::bit_cast<uint32_t>(2.0F / layer.h);
    });
}

void GetLayerNormGradBetaNDTilingInfo(TensorShape shape, uint32_t space, uint32_t type_size, bool,
                                      optiling::LayerNormGradBetaTiling& tiling) {
    give_tiling(__func__, tiling, [&] {
        const LayerShape layer(shape, type_size);
        require(layer.padded_h * type_size % kBlockBytes == 0, "the padded H must fill whole blocks of 32 bytes");
        layer.copy_to(tiling);
        tiling.stackBufferSize = space / kFloatBytes;
        tiling.bsLength = tiling.bsCurLength = layer.b * layer.s;
        tiling.bshLength = tiling.bshCurLength = tiling.oneCalSize = tiling.bsLength * layer.padded_h;
        tiling.loopRound = 1;
    });
}
// NOLINTEND(performance-unnecessary-value-param)

void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t type_size, bool, bool compute_rstd,
                               bool only_output, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] {
        require(compute_rstd && !only_output, "isComputeRstd must be true, and isOnlyOutput false");
        return untouched(shape, type_size);
    });
}

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t, bool, bool, uint32_t& max,
                                   uint32_t& min) {
    give_space(__func__, max, min, [&] { return untouched(shape, type_size); });
}

void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] {
        require_type_size(type_size, {4});
        // The terms, and a sum for each vector of them, which are folded two vectors at a time.
        const uint64_t vectors = pieces(count_of(shape), kVectorFloats);
        return Space{vectors * kVectorBytes + padded(vectors * kFloatBytes, 2 * kVectorBytes)};
    });
}

}  // namespace AscendC
