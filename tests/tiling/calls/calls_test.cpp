// The tiling functions of the high-level calls, against the rules by which a kernel reads their answers.
#include <array>
#include <bit>
#include <catch2/catch.hpp>
#include <vector>

#include "tiling/tiling_api.h"

using namespace AscendC;

namespace {

// What a function must overwrite.
struct TmpRange {
    uint32_t max = 1;
    uint32_t min = 1;
};

const platform_ascendc::PlatformAscendC kPlatform(nullptr);

}  // namespace

TEST_CASE("a shape counts its elements, and a data type its bytes") {
    ge::Shape shape({2, 3, 4});
    CHECK(shape.GetShapeSize() == 24);
    CHECK(shape.SetDim(3, 1) == ge::GRAPH_FAILED);
    CHECK(shape.SetDim(1, ge::UNKNOWN_DIM) == ge::GRAPH_SUCCESS);
    CHECK(shape.GetShapeSize() == -1);
    CHECK(ge::DT_BF16 == 27);
    CHECK(ge::DT_FLOAT4_E1M2 == 41);
    CHECK(ge::GetSizeByDataType(ge::DT_BF16) == 2);
    CHECK(ge::GetSizeByDataType(ge::DT_INT4) == 1004);
}

TEST_CASE("a call that ignores its buffer still gets one that InitBuffer accepts") {
    TmpRange range;
    GetTanhMaxMinTmpSize(TensorShape({4096}), 4, false, range.max, range.min);
    CHECK(range.min == 32);
    CHECK(range.max == 32);
    GetArangeMaxMinTmpSize(range.max, range.min);
    CHECK(range.max + range.min == 0);
}

TEST_CASE("the factors bound the temporary size at any count") {
    const std::array<std::pair<davsim::tiling::TmpSizes*, davsim::tiling::TmpFactors*>, 3> calls{
        {{GetLgammaMaxMinTmpSize, GetLgammaTmpBufferFactorSize},
         {GetDigammaMaxMinTmpSize, GetDigammaTmpBufferFactorSize},
         {GetErfMaxMinTmpSize, GetErfTmpBufferFactorSize}}};
    const uint32_t count = GENERATE(128, 129, 5000);
    const uint32_t type_size = GENERATE(2, 4);
    for (const auto& [sizes, factors] : calls) {
        TmpRange range;
        uint32_t copies = 0;
        uint32_t extra = 0;
        sizes(TensorShape({count}), type_size, false, range.max, range.min);
        factors(type_size, copies, extra);
        CHECK(range.min >= 32);
        CHECK(range.max <= copies * count * type_size + extra);
    }
}

TEST_CASE("Sin needs space only for radian reduction, and Power only for floats") {
    const TensorShape shape({1000});
    TmpRange range;
    GetSinMaxMinTmpSize(SinConfig{}, shape, 4, false, range.max, range.min);
    CHECK(range.max == 32);
    GetSinMaxMinTmpSize(SinConfig{SinAlgo::RADIAN_REDUCTION}, shape, 4, false, range.max, range.min);
    CHECK(range.min == 1024);
    CHECK(range.max == 32 + 8 * 1024);
    GetPowerMaxMinTmpSize(TensorShape({1}), shape, false, 4, false, range.max, range.min);
    CHECK(range.max == 12 * 1024);
    GetPowerMaxMinTmpSize(shape, shape, true, 4, false, range.max, range.min);
    CHECK(range.max == 32);
}

TEST_CASE("a softmax takes all its rows at once, or is refused") {
    const TensorShape shape({2, 8, 128});
    const uint32_t space = GetSoftMaxMinTmpSize(shape, 2, false);
    CHECK(space >= 16 * (128 + 16) * 4);
    tiling::SoftMaxTiling softmax;
    SoftMaxTilingFunc(shape, 2, space, softmax);
    CHECK(softmax.srcM == 16);
    CHECK(softmax.srcK == 128);
    CHECK(softmax.splitM * softmax.rangeM + softmax.tailM == 16);
    CHECK(IsBasicBlockInSoftMax(softmax));

    SoftMaxTilingFunc(TensorShape({16, 64}), 2, space, softmax);
    CHECK_FALSE(IsBasicBlockInSoftMax(softmax, 2));
    CHECK(IsBasicBlockInSoftMax(softmax, 4));

    SoftMaxTilingFunc(shape, 2, 1024, softmax);
    CHECK(softmax.srcM == 0);
}

TEST_CASE("the rounds of RmsNorm cover its rows within the space") {
    const TensorShape shape({3, 50, 32});
    TmpRange range;
    REQUIRE(GetRmsNormMaxMinTmpSize(shape, 2, range.max, range.min));
    optiling::RmsNormTiling norm;
    for (const uint32_t space : {range.min, range.min + 100, range.max}) {
        REQUIRE(GetRmsNormTilingInfo(shape, TensorShape({3, 50, 25}), space, 2, norm));
        CHECK(norm.mainBsLength * 4 <= space);
        CHECK(norm.loopRound * norm.mainBsLength + norm.tailBsLength == 150);
        CHECK(norm.inputTailPos == (150 - norm.tailBsLength) * 32);
        CHECK(norm.reciprocalOfHLength == 0.04F);
    }
    CHECK(norm.loopRound == 1);
    CHECK_FALSE(GetRmsNormTilingInfo(shape, shape, range.min - 1, 2, norm));
    CHECK_FALSE(GetRmsNormTilingInfo(shape, TensorShape({3, 49, 32}), range.max, 2, norm));
    CHECK_FALSE(GetRmsNormTilingInfo(shape, shape, range.max, 2, norm, true));
}

TEST_CASE("the normalizations divide by the unpadded length") {
    optiling::LayerNormSeparateTiling layer;
    GetLayerNormNDTilingInfo(TensorShape({4, 320}), 64, 4, false, true, layer);
    CHECK(layer.rHeadLength == 256);
    CHECK(layer.k2Rec == 1.0F / 512);
    CHECK(layer.k2Rec * layer.k2RRec == 1.0F / 320);

    optiling::LayerNormGradTiling grad;
    GetLayerNormGradNDTilingInfo(TensorShape({1, 2, 24, 20}), 1024, 4, false, grad);
    CHECK(std::bit_cast<float>(grad.lastDimValueBackMulTwo) == 0.1F);

    TmpRange range;
    GetGroupNormMaxMinTmpSize(TensorShape({2, 8, 1, 8}), 4, false, 4, range.max, range.min);
    CHECK(range.min == (2 * 16 + 2 * 8) * 4);
    optiling::GroupNormTiling group;
    GetGroupNormNDTilingInfo(TensorShape({2, 8, 3, 3}), 4096, 2, false, 4, group);
    CHECK(group.dhwAlignSize == 32);
    CHECK(group.factor == 1.0F / 18);
    GetGroupNormNDTilingInfo(TensorShape({2, 8, 3, 3}), 4096, 2, false, 3, group);
    CHECK(group.n == 0);

    optiling::BatchNormTiling batch;
    REQUIRE(GetBatchNormNDTilingInfo(TensorShape({8, 2, 8}), TensorShape({5, 2, 8}), 128, 2, false, batch));
    CHECK(batch.firstDimValueBack == 0.2F);
    CHECK_FALSE(GetBatchNormNDTilingInfo(TensorShape({8, 2, 8}), TensorShape({5, 2, 8}), 96, 2, false, batch));
}

TEST_CASE("a reduction has room for its first fold unless it may change its source") {
    TmpRange range;
    GetReduceSumMaxMinTmpSize(TensorShape({3, 200}), ge::DT_FLOAT, ReducePattern::AR, true, false, range.max,
                              range.min);
    CHECK(range.min == 3 * 128 * 4);
    GetReduceMaxMaxMinTmpSize(TensorShape({16, 20}), ge::DT_FLOAT, ReducePattern::RA, true, false, range.max,
                              range.min);
    CHECK(range.min == 8 * 24 * 4 + 256);
    GetReduceMaxMaxMinTmpSize(TensorShape({16, 20}), ge::DT_FLOAT, ReducePattern::RA, true, true, range.max, range.min);
    CHECK(range.min == 32);
    GetReduceMaxMaxMinTmpSize(TensorShape({2, 2, 8}), ge::DT_FLOAT, ReducePattern::ARA, true, true, range.max,
                              range.min);
    CHECK(range.min == 0);
}

TEST_CASE("the lists and indices of TopK lie one after another in its space") {
    TmpRange range;
    optiling::TopkTiling top;
    REQUIRE(GetTopKMaxMinTmpSize(kPlatform, 96, 3, false, false, TopKMode::TOPK_NORMAL, true, 2, range.max, range.min));
    REQUIRE(TopKTilingFunc(kPlatform, 96, 3, 5, 2, false, TopKMode::TOPK_NORMAL, true, top));
    CHECK(top.innerDataSize * 2 == 96 * 8);
    CHECK(top.srcIndexOffset == 2 * top.innerDataSize);
    CHECK(top.srcIndexOffset * 2 + 96 * 4U == range.min);
    CHECK(top.maskOffset == 3 * 16);
    CHECK_FALSE(TopKTilingFunc(kPlatform, 96, 3, 5, 2, false, TopKMode::TOPK_NSMALL, true, top));
    CHECK_FALSE(TopKTilingFunc(kPlatform, 100, 3, 5, 2, false, TopKMode::TOPK_NORMAL, true, top));
    CHECK_FALSE(TopKTilingFunc(kPlatform, 96, 3, 97, 2, false, TopKMode::TOPK_NORMAL, true, top));
}

TEST_CASE("Transpose swaps heads in rounds of whole fractals") {
    const TensorShape shape({1, 2, 80, 32});
    optiling::ConfusionTransposeTiling transpose;
    GetTransposeTilingInfo(shape, 1100, 2, 1, transpose);
    CHECK(transpose.param6 == 512);
    CHECK(transpose.param9 * transpose.param6 + transpose.param10 == 80 * 16);
    GetTransposeTilingInfo(shape, 256, 2, 1, transpose);
    CHECK(transpose.param0 == 0);
    GetTransposeTilingInfo(TensorShape({5, 7}), 0, 1, 13, transpose);
    CHECK(std::vector{transpose.param0, transpose.param1, transpose.param2} == std::vector{1U, 5U, 7U});
    GetTransposeTilingInfo(shape, 4096, 2, 8, transpose);
    CHECK(transpose.param0 == 0);
}

TEST_CASE("shapes and types that no call takes give zeros") {
    TmpRange range;
    CHECK_FALSE(GetExpMaxMinTmpSize(TensorShape({-1, 8}), 4, false, range.max, range.min));
    CHECK(range.max + range.min == 0);
    CHECK_FALSE(GetExpMaxMinTmpSize(TensorShape({int64_t{1} << 40, int64_t{1} << 40}), 4, false, range.max, range.min));
    CHECK_FALSE(GetExpMaxMinTmpSize(TensorShape({8}), 0, false, range.max, range.min));
    CHECK(GetSoftMaxMinTmpSize(TensorShape({1 << 15, 1 << 15}), 4, false) == 0);
    CHECK(GetSoftMaxMinTmpSize(TensorShape(), 4, false) == 0);
    const TensorShape plain({1, 3, 2, 4, 4});
    CHECK_FALSE(GetTransDataMaxMinTmpSize(kPlatform, plain, plain, ge::DT_FLOAT16, {DataFormat::NCDHW, DataFormat::NZ},
                                          range.max, range.min));
}
