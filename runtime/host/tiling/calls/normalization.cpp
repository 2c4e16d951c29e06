// RmsNorm, DeepNorm, BatchNorm and GroupNorm.
#include "tiling/calls/normalization.h"

#include "runtime/host/tiling/calls/answer.h"

using namespace davsim::tiling::calls;

namespace {

struct NormShape {
    NormShape(const ge::Shape& shape, uint32_t type_size) {
        require_type_size(type_size, {2, 4});
        const auto axes = axes_of(shape, 3, "B, S, H");
        b = axes[0];
        s = axes[1];
        h = axes[2];
    }

    uint32_t rows() const { return b * s; }

    uint32_t b, s, h;
};

void require_basic_block(uint32_t rows, uint32_t length) {
    require(rows % 8 == 0 && length % 64 == 0 && length < 2048,
            "a basic block has a multiple of 8 rows, whose length is a multiple of 64 and below 2048, and this is " +
                std::to_string(rows) + " rows of " + std::to_string(length));
}

// For the calls that normalize each row of H elements.
template <class Tiling>
void fill_row_norm(const NormShape& stored, const NormShape& unpadded, uint32_t type_size, bool basic_block,
                   Tiling& tiling) {
    require(stored.b == unpadded.b && stored.s == unpadded.s && stored.h >= unpadded.h,
            "the two shapes may differ only in the padding of H");
    require(stored.h * type_size % kBlockBytes == 0, "the padded H must fill whole blocks of 32 bytes");
    if (basic_block) require_basic_block(unpadded.rows(), unpadded.h);
    tiling.bLength = stored.b;
    tiling.sLength = stored.s;
    tiling.hLength = stored.h;
    tiling.originalHLength = unpadded.h;
}

// A mean and a variance for each feature, as floats.
Space batch_norm_space(const NormShape& stored, const NormShape& unpadded, uint32_t type_size, bool basic_block) {
    const uint64_t features = uint64_t{stored.s} * stored.h;
    require(features * type_size % kBlockBytes == 0, "S * H must fill whole blocks of 32 bytes");
    require(unpadded.b <= stored.b, "the original B is more than the padded one");
    if (basic_block) require_basic_block(unpadded.b, features);
    return {2 * features * kFloatBytes};
}

struct GroupShape {
    GroupShape(const ge::Shape& shape, uint32_t type_size, uint32_t groups) {
        require_type_size(type_size, {2, 4});
        const auto axes = axes_of(shape, 4, "N, C, H, W");
        require(groups != 0 && axes[1] % groups == 0, "the count of groups must divide C");
        n = axes[0];
        channels = axes[1] / groups;
        area = axes[2] * axes[3];
        padded_area = padded(area, kBlockBytes / type_size);
        // A group's squares, as much again for their partial sums, and then each group's mean and variance.
        bytes = 2 * (channels * padded_area + padded(uint64_t{n} * groups, kBlockFloats)) * kFloatBytes;
    }

    uint32_t n;
    uint32_t channels;  // of a group
    uint32_t area;
    uint64_t padded_area;
    uint64_t bytes;  // of temporary space
};

}  // namespace

namespace AscendC {

// RmsNorm keeps a float for each row of a round.
bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min,
                             bool basic_block) {
    return give_space(__func__, max, min, [&] {
        const NormShape stored(shape, type_size);
        if (basic_block) require_basic_block(stored.rows(), stored.h);
        const uint64_t all_rows = stored.rows() * kFloatBytes;
        return Space{std::min(all_rows, kVectorBytes), all_rows};
    });
}

bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                          optiling::RmsNormTiling& tiling, bool basic_block) {
    return give_tiling(__func__, tiling, [&] {
        const NormShape stored(shape, type_size);
        fill_row_norm(stored, {unpadded, type_size}, type_size, basic_block, tiling);
        require_space(space, std::min(padded(stored.rows() * kFloatBytes, kBlockBytes), kVectorBytes));
        tiling.reciprocalOfHLength = 1.0F / tiling.originalHLength;
        tiling.mainBsLength = std::min<uint32_t>(stored.rows(), space / kBlockBytes * kBlockFloats);
        tiling.mainBsLengthAlign = padded(tiling.mainBsLength, kBlockFloats);
        tiling.mainBshLength = tiling.mainBsLength * stored.h;
        tiling.loopRound = stored.rows() / tiling.mainBsLength;
        tiling.inputTailPos = tiling.loopRound * tiling.mainBshLength;
        tiling.tailBsLength = stored.rows() % tiling.mainBsLength;
        tiling.tailBshLength = tiling.tailBsLength * stored.h;
    });
}

bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, bool basic_block, uint32_t& max,
                              uint32_t& min) {
    return give_space(__func__, max, min, [&] {
        const NormShape stored(shape, type_size);
        if (basic_block) require_basic_block(stored.rows(), stored.h);
        return kUntouched;
    });
}

bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                           bool, bool basic_block, optiling::DeepNormTiling& tiling) {
    return give_tiling(__func__, tiling, [&] {
        const NormShape stored(shape, type_size);
        fill_row_norm(stored, {unpadded, type_size}, type_size, basic_block, tiling);
        require(!basic_block || tiling.hLength == tiling.originalHLength, "a basic block has no padding");
        require_space(space, kUntouched.min);
        tiling.meanVarSize = tiling.bsCurLength = stored.rows();
        tiling.inputXSize = tiling.bshCurLength = stored.rows() * stored.h;
        tiling.tmpBufSize = tiling.oneTmpSize = space / kFloatBytes;
        tiling.loopRound = 1;
        tiling.lastDimValueBack = 1.0F / tiling.originalHLength;
    });
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& unpadded, uint32_t type_size, bool,
                               uint32_t& max, uint32_t& min, bool basic_block) {
    return give_space(__func__, max, min, [&] {
        return batch_norm_space({shape, type_size}, {unpadded, type_size}, type_size, basic_block);
    });
}

bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& unpadded, uint32_t space, uint32_t type_size,
                              bool, optiling::BatchNormTiling& tiling, bool basic_block) {
    return give_tiling(__func__, tiling, [&] {
        const NormShape stored(shape, type_size);
        const NormShape original(unpadded, type_size);
        require_space(space, batch_norm_space(stored, original, type_size, basic_block).min);
        tiling.originalBLength = original.b;
        tiling.meanVarSize = tiling.shCurLength = tiling.varianceTmpTensorPos = stored.s * stored.h;
        tiling.bshCurLength = original.b * tiling.shCurLength;
        tiling.tmpBufSize = tiling.oneTmpSize = space / kFloatBytes;
        tiling.loopRound = 1;
        tiling.firstDimValueBack = 1.0F / original.b;
    });
}

void GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t groups, uint32_t& max,
                               uint32_t& min) {
    give_space(__func__, max, min, [&] { return Space{GroupShape(shape, type_size, groups).bytes}; });
}

void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t space, uint32_t type_size, bool, uint32_t groups,
                              optiling::GroupNormTiling& tiling) {
    give_tiling(__func__, tiling, [&] {
        const GroupShape group(shape, type_size, groups);
        require_space(space, group.bytes);
        tiling.n = group.n;
        tiling.c = group.channels * groups;
        tiling.g = groups;
        tiling.d = group.channels;
        tiling.hw = group.area;
        tiling.hwAlignSize = group.padded_area;
        tiling.dhwAlignSize = tiling.oneTmpSize = group.channels * group.padded_area;
        tiling.meanVarSize = tiling.bsCurLength = group.n * groups;
        tiling.inputXSize = tiling.bshCurLength = tiling.meanVarSize * tiling.dhwAlignSize;
        tiling.tmpBufSize = space / kFloatBytes;
        tiling.loopRound = 1;
        tiling.factor = 1.0F / (group.channels * group.area);
    });
}

}  // namespace AscendC
