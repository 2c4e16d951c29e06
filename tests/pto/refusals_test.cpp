// Checks that what the library does not support fails to compile, with a message that says why.
#include <catch2/catch.hpp>
#include <string>

#include "tests/support/command.h"

namespace {

struct Refusal {
    const char* code;
    const char* message;
};

// clang-format off
constexpr Refusal kRefusals[] = {
    {"Tile<TileType::Mat, half, 16, 16> t; TADD(t, t, t);", "needs TileType::Vec tiles"},
    {"Vec<float, 4, 7> t;", "must be a multiple of 32 bytes"},
    {"Vec<float, 8, 8> t; TASSIGN<0x3FFE0>(t);", "ends beyond the memory that holds it"},
    {"Shape<1, 1, 1, DYNAMIC, DYNAMIC> s(4);", "one value for each DYNAMIC dimension"},
    {"Vec<float, 8, 8> t; GlobalTensor<float, Shape<1, 1, 1, 8, 8>, Stride<1, 1, 1, 1, 8>, Layout::DN> g; TLOAD(t, g);",
     "a row-major tile needs an ND tensor"},
    {"Vec<int32_t, 8, 8> t; TEXP(t, t);", "no form for this element type"},
    {"Vec<float, 8, 16> t; Vec<half, 8, 16> h; TADD(t, t, h);", "must have one element type"},
    {"Vec<float, 8, 8> t; TDIV<DivAlgorithm::HIGH_PRECISION>(t, t, t);", "no HIGH_PRECISION"},
    {"Vec<float, 8, 32> t; Vec<int8_t, 8, 32> b; TCVT(b, t, RoundMode::CAST_RINT);", "no conversion between"},
    {"Vec<float, 8, 32> t; Vec<uint8_t, 8, 32> b; TQUANT<QuantType::MXFP4_E2M1>(b, t, &b, &t, &t);",
     "the source must be bfloat16_t or half"},
    {"Vec<half, 8, 48> t; Vec<uint8_t, 8, 64> b; TQUANT<QuantType::MXFP8>(b, t, &b, &t, &t);",
     "a multiple of 32 static columns"},
    {"TileLeft<half, 16, 16> a; Gm<half> g; TLOAD(a, g);", "TLOAD fills a Vec or a Mat tile"},
    {"TileLeft<half, 16, 16> a; Vec<half, 16, 16> t; TMOV(a, t);", "only to another Vec tile"},
    {"TileAcc<float, 16, 16> c; TileLeft<half, 16, 16> a; TileRight<bfloat16_t, 16, 16> b; TMATMUL(c, a, b);",
     "no product of these element types"},
    {"TileAcc<int32_t, 16, 16> c; Gm<half> g; TSTORE(g, c);", "without a parameter, an Acc tile keeps its type"},
    {"TileAcc<int32_t, 16, 16> c; Gm<float> g; TSTORE(g, c, 1);", "FIX has no quantization"},
    {"TileAcc<float, 16, 16> c; Gm<float> g; TSTORE<decltype(c), Gm<float>, AtomicType::AtomicAdd>(g, c);",
     "no atomic stores"},
    {"TileAcc<float, 16, 16> c; Vec<half, 8, 16> t; TMOV<decltype(t), decltype(c), AccToVecMode::DualModeSplitM>(t, c);",
     "a split between the vector cores allows no conversion"},
};
// clang-format on

}  // namespace

TEST_CASE("unsupported tiles and operations are refused at compile time") {
    std::string source =
        "#include <pto/pto-inst.hpp>\n"
        "using namespace pto;\n"
        "template <typename T, int Rows, int Cols> using Vec = Tile<TileType::Vec, T, Rows, Cols>;\n"
        "template <typename T> using Gm = GlobalTensor<T, TileShape2D<T, 16, 16>, BaseShape2D<T, 16, 16>>;\n";
    int count = 0;
    for (const Refusal& refusal : kRefusals) {
        source += "AICORE void refused" + std::to_string(count++) + "() { " + refusal.code + " }\n";
    }
    const davsim::test::ScratchFolder folder;
    folder.write("refused.asc", source);
    const auto result = davsim::test::run_command({davsim::test::davsim_command(), "cc", "--npu-arch=dav-3510",
                                                   "-fsyntax-only", "-ferror-limit=0", "refused.asc"},
                                                  folder);

    CHECK(result.status != 0);
    for (const Refusal& refusal : kRefusals) CHECK_THAT(result.err, Catch::Contains(refusal.message));
}
