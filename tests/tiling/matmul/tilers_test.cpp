// The matmul tilers, against the manual's rules for a TCubeTiling.
#include <catch2/catch.hpp>
#include <cstring>
#include <functional>
#include <random>

#include "lib/matmul/bmm_tiling.h"
#include "lib/matmul/matmul_tiling.h"

using namespace matmul_tiling;

namespace {

using Tiler = MultiCoreMatmulTiling;
using Sizes = std::array<int32_t, 3>;

constexpr int64_t kKilobyte = 1024;

int64_t parts(int64_t whole, int64_t part) { return (whole + part - 1) / part; }

template <typename T = Tiler>
T halves(int32_t m, int32_t n, int32_t k) {
    T tiler(*platform_ascendc::PlatformAscendCManager::GetInstance());
    tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    tiler.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    tiler.SetOrgShape(m, n, k);
    tiler.SetShape(m, n, k);
    return tiler;
}

TCubeTiling tiling_of(MatmulApiTilingBase& tiler) {
    TCubeTiling tiling;
    REQUIRE(tiler.GetTiling(tiling) == 0);
    return tiling;
}

Sizes share_of(const TCubeTiling& t) { return {t.singleCoreM, t.singleCoreN, t.singleCoreK}; }
Sizes base_of(const TCubeTiling& t) { return {t.baseM, t.baseN, t.baseK}; }

void set_inputs(Tiler& tiler, DataType type, bool transpose_a = false, bool transpose_b = false) {
    tiler.SetAType(TPosition::GM, CubeFormat::ND, type, transpose_a);
    tiler.SetBType(TPosition::GM, CubeFormat::ND, type, transpose_b);
}

struct Limits {
    int64_t bits, cores, l1, l0c;
    bool is_mx;
};

void check_rules(const TCubeTiling& t, const Limits& limits) {
    CHECK(t.usedCoreNum == parts(t.M, t.singleCoreM) * parts(t.N, t.singleCoreN));
    CHECK(t.usedCoreNum <= limits.cores);
    CHECK((t.singleCoreM <= t.M && t.singleCoreN <= t.N && t.singleCoreK == t.Ka));
    CHECK((t.baseM % 16 == 0 && t.baseN % 16 == 0));
    CHECK(t.baseK % (limits.is_mx ? 64 : std::max<int64_t>(16, 256 / limits.bits)) == 0);

    const int64_t a = t.baseM * t.baseK * limits.bits / 8;
    const int64_t b = t.baseN * t.baseK * limits.bits / 8;
    CHECK(std::max(a * t.dbL0A, b * t.dbL0B) <= 64 * kKilobyte);
    CHECK(t.baseM * t.baseN * 4 * t.dbL0C <= limits.l0c);
    const auto scales = [&](int64_t side, int shift) { return side * t.baseK / 32 * (t.mxTypePara >> shift & 0x7f); };
    CHECK((a + scales(t.baseM, 0)) * t.depthA1 + (b + scales(t.baseN, 8)) * t.depthB1 + t.isBias * t.baseN * 4 <=
          t.shareL1Size);
    CHECK(t.shareL1Size <= limits.l1);
    CHECK((t.mxTypePara >= 0x0101'0101) == limits.is_mx);

    CHECK((t.depthA1 == t.stepM * t.stepKa || t.depthA1 == 2 * t.stepM * t.stepKa));
    CHECK((t.depthB1 == t.stepN * t.stepKb || t.depthB1 == 2 * t.stepN * t.stepKb));
    const int64_t loads_a = parts(t.singleCoreK, t.baseK * t.stepKa);
    const int64_t loads_b = parts(t.singleCoreK, t.baseK * t.stepKb);
    CHECK((loads_a == 1 || t.stepM == 1));
    CHECK((loads_b == 1 || t.stepN == 1));
    CHECK(std::max(loads_a, loads_b) % std::min(loads_a, loads_b) == 0);
    // Otherwise C's blocks would not come in the order that iterateOrder names.
    CHECK((t.iterateOrder == 0 ? t.stepN : t.stepM) == 1);
}

}  // namespace

TEST_CASE("every tiling keeps the manual's rules") {
    const auto [type, bits, is_mx] = GENERATE(table<DataType, int, bool>({{DataType::DT_FLOAT, 32, false},
                                                                          {DataType::DT_BF16, 16, false},
                                                                          {DataType::DT_INT8, 8, false},
                                                                          {DataType::DT_FLOAT8_E5M2, 8, true},
                                                                          {DataType::DT_FLOAT4_E2M1, 4, true}}));
    std::minstd_rand random(bits);
    const auto size = [&] { return static_cast<int32_t>(2 + 2 * (random() % (4U << random() % 11))); };
    for (int round = 0; round < 40; ++round) {
        const Sizes shape = {size(), size(), size()};
        const Limits limits{bits, 1 + static_cast<int>(random() % 32), 512 * kKilobyte >> random() % 6,
                            256 * kKilobyte >> random() % 5, is_mx};
        CAPTURE(bits, shape, limits.cores, limits.l1, limits.l0c);
        Tiler tiler = halves(shape[0], shape[1], shape[2]);
        set_inputs(tiler, type, (round & 1) != 0, (round & 2) != 0);
        const DataType sum = type == DataType::DT_INT8 ? DataType::DT_INT32 : DataType::DT_FLOAT;
        tiler.SetCType(TPosition::GM, CubeFormat::ND, sum);
        tiler.SetBiasType(TPosition::GM, CubeFormat::ND, sum);
        tiler.EnableBias((round & 4) != 0);
        tiler.SetMadType(is_mx ? MatrixMadType::MXMODE : MatrixMadType::NORMAL);
        tiler.SetDim(limits.cores);
        tiler.SetBufferSpace(limits.l1, limits.l0c);
        check_rules(tiling_of(tiler), limits);
    }
}

TEST_CASE("a large matmul gets every core, large blocks and double buffers") {
    Tiler tiler = halves(4096, 4096, 4096);
    tiler.SetDim(32);
    const TCubeTiling t = tiling_of(tiler);
    CHECK(share_of(t) == Sizes{256, 2048, 4096});
    CHECK(base_of(t) == Sizes{256, 256, 64});
    CHECK((t.dbL0A == 2 && t.depthA1 == 2 * t.stepKa && t.depthB1 == 2 * t.stepKb));

    Sizes answer{};
    REQUIRE(tiler.GetCoreNum(answer[0], answer[1], answer[2]) == 0);
    CHECK(answer == Sizes{32, 16, 2});
    REQUIRE(tiler.GetSingleShape(answer[0], answer[1], answer[2]) == 0);
    CHECK(answer == share_of(t));
    CHECK(Sizes{tiler.GetBaseM(), tiler.GetBaseN(), tiler.GetBaseK()} == base_of(t));
    CHECK(tiler.EnableL1BankConflictOptimise());

    SECTION("the last choice does not bind the next") {
        tiler.SetShape(16, 16, -1);
        CHECK(share_of(tiling_of(tiler)) == Sizes{16, 16, 4096});
    }
    SECTION("the host's form saves the same bytes") {
        optiling::TCubeTiling host;
        REQUIRE(tiler.GetTiling(host) == 0);
        TCubeTiling saved;
        host.SaveToBuffer(&saved, host.GetDataSize());
        CHECK(host.GetDataSize() == 200);
        CHECK(std::memcmp(&saved, &t, sizeof t) == 0);
        SysTilingTempBufSize sizes;
        REQUIRE(MultiCoreMatmulGetTmpBufSize(host, sizes) == 0);
        CHECK(Sizes{sizes.l1Size, sizes.l0cSize, sizes.ubSize} ==
              Sizes{(t.depthA1 + t.depthB1) * 256 * 64 * 2, 256 * 256 * 4, 0});
    }
}

TEST_CASE("the setters bind the tiler") {
    Tiler tiler = halves(1024, 640, 512);
    tiler.SetDim(8);
    SECTION("a fixed split, into which the shares divide") {
        tiler.SetFixSplit(256, 128, 32);
        tiler.SetTraverse(MatrixTraverse::FIRSTN);
        const TCubeTiling t = tiling_of(tiler);
        CHECK(base_of(t) == Sizes{256, 128, 32});
        CHECK((t.singleCoreM % 256 == 0 && t.singleCoreN % 128 == 0 && t.iterateOrder == 1));
    }
    SECTION("a range of base blocks") {
        tiler.SetSplitRange(32, 80, 48, -1, 64, 48);
        const TCubeTiling t = tiling_of(tiler);
        CHECK((t.baseM <= 32 && t.baseN >= 64 && t.baseN <= 80 && t.baseK == 48));
    }
    SECTION("a fixed share, over which the kernel may have to loop") {
        tiler.SetSingleShape(100, 200, -1);
        const TCubeTiling t = tiling_of(tiler);
        CHECK(share_of(t) == Sizes{100, 200, 512});
        CHECK(t.usedCoreNum == 8);
    }
    SECTION("a range and an alignment of shares") {
        tiler.SetSingleRange(200, -1, -1, 150);
        tiler.SetAlignSplit(96, -1, 0);
        CHECK(share_of(tiling_of(tiler)) == Sizes{192, 640, 512});
    }
    SECTION("a part of larger matrices") {
        tiler.SetOrgShape(2000, 700, 600, 800);
        tiler.SetShape(64, -1, 100);
        tiler.SetDim(1);
        const TCubeTiling t = tiling_of(tiler);
        CHECK(share_of(t) == Sizes{64, 700, 100});
        CHECK(Sizes{t.M, t.Ka, t.Kb} == Sizes{2000, 600, 800});
    }
    SECTION("K is split only on request, and never with a bias") {
        tiler.SetOrgShape(16, 16, 8192);
        tiler.SetShape(-1, -1, -1);
        CHECK(tiling_of(tiler).usedCoreNum == 1);
        tiler.EnableMultiCoreSplitK(true);
        CHECK(share_of(tiling_of(tiler)) == Sizes{16, 16, 1024});
        CHECK(tiling_of(tiler).usedCoreNum == 8);
        tiler.EnableBias(true);
        CHECK(tiling_of(tiler).usedCoreNum == 1);
    }
    SECTION("room in UB and in the bias table") {
        tiler.SetCType(TPosition::VECIN, CubeFormat::ND, DataType::DT_FLOAT);
        tiler.EnableBias(true);
        tiler.SetBufferSpace(-1, -1, 8192, 128);
        const TCubeTiling t = tiling_of(tiler);
        CHECK((t.baseM * t.baseN * 4 <= 8192 && t.baseN <= 32 && t.transLength == t.baseM * t.baseN * 4));
    }
    SECTION("an operand in L1 stays whole") {
        tiler.SetAType(TPosition::TSCM, CubeFormat::NZ, DataType::DT_FLOAT16);
        tiler.SetShape(256, -1, -1);
        const TCubeTiling t = tiling_of(tiler);
        CHECK((t.singleCoreM == 256 && t.shareL1Size <= 256 * kKilobyte));
        CHECK_FALSE(tiler.EnableL1BankConflictOptimise());
    }
    SECTION("an outer product") {
        tiler.SetMatmulConfigParams({1, false, ScheduleType::OUTER_PRODUCT, MatrixTraverse::FIRSTM});
        const TCubeTiling t = tiling_of(tiler);
        CHECK((t.baseK >= 512 && t.stepN == 2 && t.iterateOrder == 0));
    }
    SECTION("3 x 3 blocks of A") {
        tiler.SetMatmulConfigParams(1, false, ScheduleType::N_BUFFER_33);
        const TCubeTiling t = tiling_of(tiler);
        CHECK((t.stepM == parts(t.singleCoreM, t.baseM) && t.stepKa == parts(512, t.baseK) && t.stepKb == t.stepKa));
        CHECK(std::max(t.stepM, t.stepKa) <= 3);
    }
}

TEST_CASE("a batch in a layout must fit in L1, and one of plain matrices need not") {
    auto tiler = halves<BatchMatmulTiling>(128, 256, 64);
    tiler.SetALayout(2, 128, 1, 4, 64);
    tiler.SetBLayout(2, 256, 1, 1, 64);
    tiler.SetCLayout(2, 128, 1, 4, 256);
    tiler.SetBatchNum(4);
    TCubeTiling t = tiling_of(tiler);
    CHECK(Sizes{t.ALayoutInfoG, t.BLayoutInfoS, t.CLayoutInfoS2} == Sizes{4, 256, 256});
    CHECK(t.shareL1Size == (4 * 128 + 256) * 64 * 2);
    tiler.SetBatchNum(64);
    CHECK(tiler.GetTiling(t) == -1);

    tiler.SetBatchInfoForNormal(64, 32, 128, 256, 64);
    t = tiling_of(tiler);
    CHECK(Sizes{t.ALayoutInfoB, t.BLayoutInfoB, t.CLayoutInfoB} == Sizes{64, 32, 64});
    tiler.SetBatchInfoForNormal(64, 48, 128, 256, 64);
    CHECK(tiler.GetTiling(t) == -1);
}

TEST_CASE("what cannot fit is refused, and leaves the program's tiling alone") {
    const std::vector<std::function<void(Tiler&)>> mistakes = {
        [](Tiler& t) { t.SetFixSplit(512, 256); },
        [](Tiler& t) { t.SetFixSplit(24); },
        [](Tiler& t) { t.SetFixSplit(0); },
        [](Tiler& t) { t.SetFixSplit(256, 256, 512); },
        [](Tiler& t) { t.SetFixSplit(1024, 16); },
        [](Tiler& t) { t.SetFixSplit(INT32_MAX - 15, INT32_MAX - 15, INT32_MAX - 15); },
        [](Tiler& t) { t.SetBufferSpace(512); },
        [](Tiler& t) { t.SetBufferSpace(-1, 512); },
        [](Tiler& t) { t.SetShape(0, 16, 16); },
        [](Tiler& t) { t.SetShape(1001, 16, 16); },
        [](Tiler& t) { t.SetDim(0); },
        [](Tiler& t) { t.SetSingleRange(128); },
        [](Tiler& t) { t.SetSparse(true); },
        [](Tiler& t) { t.SetMadType(MatrixMadType::MXMODE); },
        [](Tiler& t) { t.SetMatmulConfigParams(2); },
        [](Tiler& t) { set_inputs(t, DataType::DT_INT4); },
        [](Tiler& t) { set_inputs(t, DataType::DT_INT8); },
        [](Tiler& t) { set_inputs(t, DataType::DT_FLOAT4_E1M2); },
        [](Tiler& t) { t.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT); },
        [](Tiler& t) { t.SetAType(TPosition::GM, CubeFormat::NZ, DataType::DT_FLOAT16); },
        [](Tiler& t) { t.SetAType(TPosition::GM, CubeFormat::VECTOR, DataType::DT_FLOAT16); },
        [](Tiler& t) { t.SetAType(TPosition::TSCM, CubeFormat::ND, DataType::DT_FLOAT16); },
        [](Tiler& t) { t.SetBType(TPosition::TSCM, CubeFormat::NZ, DataType::DT_FLOAT16); },
    };
    for (size_t at = 0; at < mistakes.size(); ++at) {
        CAPTURE(at);
        Tiler tiler = halves(1000, 512, 1024);
        TCubeTiling tiling = tiling_of(tiler);
        mistakes[at](tiler);
        CHECK(tiler.GetTiling(tiling) == -1);
        CHECK(tiling.M == 1000);
        Sizes answer{};
        CHECK(tiler.GetCoreNum(answer[0], answer[1], answer[2]) == -1);
    }
}

TEST_CASE("the largest shapes get a tiling") {
    auto tiler = halves<MatmulApiTiling>(INT32_MAX, INT32_MAX, INT32_MAX);
    CHECK(base_of(tiling_of(tiler)) == Sizes{256, 256, 64});
}
