// Rounding, random values and comparison.
#include <catch2/catch.hpp>
#include <cmath>
#include <random>
#include <set>

#include "tools/data/codes.h"
#include "tools/data/compare.h"
#include "tools/data/random.h"

namespace davsim::data {
namespace {

using Catch::Contains;
using enum isa::Type;

Tensor tensor_of(isa::Type type, const std::vector<double>& values) {
    Tensor tensor{type, {values.size()}, std::vector<std::byte>(bytes_of(type, {values.size()}))};
    for (size_t at = 0; at < values.size(); ++at) set_value(type, tensor.bytes, at, values[at]);
    return tensor;
}

double nearest(isa::Type type, double value) { return value_at(type, tensor_of(type, {value}).bytes, 0); }

bool matches(isa::Type type, double got, double expected, const Tolerance& tolerance = {}) {
    return compare(tensor_of(type, {got}).bytes, tensor_of(type, {expected}), tolerance).mismatches == 0;
}

// Of a 16 by 32 tensor in which `is_wrong` elements have their code changed by `change`.
std::string pattern_of(
    isa::Type type, const std::function<bool(uint64_t)>& is_wrong,
    const std::function<uint64_t(uint64_t)>& change = [](uint64_t code) { return code + 9; }) {
    const Tensor expected = random_tensor(type, {16, 32}, {1, {}, 1, 64});
    std::vector<std::byte> got = expected.bytes;
    for (uint64_t at = 0; at < 512; ++at) {
        if (is_wrong(at)) set_code(type, got, at, change(code_at(type, got, at)));
    }
    return compare(got, expected, {}).pattern;
}

TEST_CASE("types have their usual names") {
    for (int type = 1; type <= static_cast<int>(E1M2); ++type)
        CHECK(type_named(data::name_of(static_cast<isa::Type>(type))) == static_cast<isa::Type>(type));
    CHECK(type_named("fp16") == F16);
    CHECK(type_named("e2m1") == E2M1);
    CHECK_FALSE(type_named(""));
    CHECK_FALSE(type_named("float64"));
}

TEST_CASE("a value is rounded once, to the nearest") {
    CHECK(nearest(F16, 1 + 0x1p-11) == 1);
    CHECK(nearest(F16, 1 + 0x1p-11 + 0x1p-40) == 1 + 0x1p-10);
    CHECK(nearest(E4M3, 1e300) == 448);
    CHECK(nearest(E8M0, 2.9) == 2);
    CHECK(nearest(E8M0, 3.1) == 4);
    CHECK(nearest(S8, -300) == -128);
    CHECK(nearest(S8, -2.5) == -2);
    CHECK(nearest(U8, -1) == 0);
    CHECK(code_at(S64, tensor_of(S64, {1e30}).bytes, 0) == INT64_MAX);
}

TEST_CASE("a seed always gives the same values") {
    // The C++ standard states this output of mt19937_64.
    CHECK(code_at(U64, random_tensor(U64, {10000}, {5489, {}, {}, {}}).bytes, 9999) == 9981545732273789042U);

    std::mt19937_64 engine(7);
    const auto draw = [&] { return static_cast<double>(engine() >> 11) * 0x1p-52 - 1; };
    const Tensor uniform = random_tensor(F32, {200}, {7, {}, {}, {}});
    for (int at = 0; at < 200; ++at) REQUIRE(value_at(F32, uniform.bytes, at) == static_cast<float>(draw()));
    engine.seed(7);
    const Tensor normal = random_tensor(F32, {200}, {7, RandomValues::Distribution::Normal, {}, {}});
    for (int at = 0; at < 200;) {
        const double x = draw(), y = draw(), square = x * x + y * y;
        if (square >= 1) continue;
        REQUIRE(value_at(F32, normal.bytes, at++) == static_cast<float>(x * std::sqrt(-2 * std::log(square) / square)));
    }
}

TEST_CASE("random values fill their range and stay in it") {
    const auto drawn = [](isa::Type type, double low, double high) {
        const Tensor tensor = random_tensor(type, {300}, {1, {}, low, high});
        std::set<double> values;
        for (int at = 0; at < 300; ++at) values.insert(value_at(type, tensor.bytes, at));
        return values;
    };
    CHECK(drawn(S64, -2, 2.5) == std::set<double>{-2, -1, 0, 1, 2});
    CHECK(drawn(E2M1, 0.6, 2.9) == std::set<double>{1, 1.5, 2});
    CHECK(drawn(E8M0, 1, 4) == std::set<double>{1, 2, 4});
    CHECK_THROWS_WITH(drawn(E2M1, 4.5, 5.5), Contains("no value"));
    CHECK_THROWS_WITH(drawn(U8, 0.2, 0.8), Contains("no value"));
    CHECK_THROWS_WITH(drawn(U8, 0, 256), Contains("high <= 255"));
    CHECK_THROWS_WITH(drawn(F16, 2, 1), Contains("low <= high <= 65504"));
}

TEST_CASE("tolerances") {
    CHECK(matches(F32, -NAN, NAN));
    CHECK_FALSE(matches(F32, -0.0, 0));
    CHECK(matches(F32, -0.0, 0, {{}, {}, 0}));
    CHECK_FALSE(matches(F32, NAN, 1, {1e30, 1e30, UINT64_MAX}));
    CHECK_FALSE(matches(F16, 65504, INFINITY, {1, 1, 1}));
    CHECK(matches(F32, 10.75, 8, {0.25, 0.75, {}}));
    CHECK_FALSE(matches(F32, 10.875, 8, {0.25, 0.75, {}}));
    for (const auto& [type, got, expected, ulps] :
         std::vector<std::tuple<isa::Type, double, double, uint64_t>>{{E2M1, -0.5, 1, 3},
                                                                      {E1M2, 0.25, 1, 3},
                                                                      {E8M0, 8, 1, 3},
                                                                      {HiF8, 0.9375, 1.125, 2},
                                                                      {S8, -128, 127, 255},
                                                                      {BF16, 1, 2, 128},
                                                                      {E4M3, 1, 2, 8},
                                                                      {E5M2, -1, -2, 4}}) {
        CAPTURE(data::name_of(type));
        CHECK(matches(type, got, expected, {{}, {}, ulps}));
        CHECK_FALSE(matches(type, got, expected, {{}, {}, ulps - 1}));
    }
    Tensor large = tensor_of(U64, {0x1p60});
    set_code(U64, large.bytes, 0, (uint64_t{1} << 60) + 2);
    CHECK(compare(large.bytes, tensor_of(U64, {0x1p60}), {{}, 1, {}}).worst->error == 2);
}

TEST_CASE("the description has the first mismatches and the worst") {
    Tensor expected = tensor_of(F16, {1, 2, 3, 4, 5, 6});
    expected.shape = {2, 3};
    CHECK(describe(compare(tensor_of(F16, {1.5, 2, 3, 4, 8, 6}).bytes, expected, {})) ==
          "2 of 6 elements differ\n"
          "  [0, 0]: got 1.5 (0x3e00), expected 1 (0x3c00)\n"
          "  [1, 1]: got 8 (0x4800), expected 5 (0x4500)\n"
          "  worst [1, 1]: got 8 (0x4800), expected 5 (0x4500), off by 3 (768 ulps)\n");
}

TEST_CASE("clusters are named, and scattered mismatches are not") {
    CHECK(pattern_of(F32, [](uint64_t at) { return at % 32 >= 24; }) == "all in the last 8 columns of each row");
    CHECK(pattern_of(F32, [](uint64_t at) { return at % 32 == 3; }) == "all in column 3 of each row");
    CHECK(pattern_of(F32, [](uint64_t at) { return at % 32 < 4 && at >= 384; }) ==
          "all in the first 4 columns of the last 4 rows");
    CHECK(pattern_of(F32, [](uint64_t at) { return at >= 64 && at < 160; }) == "all in rows 2 to 4");
    CHECK(pattern_of(F32, [](uint64_t at) { return at >= 470; }) == "all in the last 42 elements");
    CHECK(pattern_of(F32, [](uint64_t at) { return at % 2 == 1; }) ==
          "all a multiple of 2 elements apart, from element 1");
    CHECK(pattern_of(F32, [](uint64_t at) { return at == 3 || at == 100 || at == 250 || at == 477; }).empty());

    const auto all = [](uint64_t) { return true; };
    CHECK(pattern_of(F16, all, [](uint64_t) { return 0; }) == "all still zero, as if never written");
    CHECK(pattern_of(F16, all, [](uint64_t) { return 0xFFFF; }) == "all bits set, as if never written");
    CHECK(pattern_of(E8M0, all, [](uint64_t code) { return code - 2; }) == "every exponent is off by -2");
    CHECK(pattern_of(S32, all) == "all off by +9");
    CHECK(pattern_of(BF16, all, [](uint64_t code) { return code ^ 1; }) == "none off by more than 1 ulp");
}

TEST_CASE("a map counts each mismatch in the cell where it lies") {
    Tensor expected = tensor_of(S32, std::vector<double>(size_t{2} * 50 * 200, 1));
    expected.shape = {2, 50, 200};
    std::vector<std::byte> got = expected.bytes;
    CHECK_FALSE(compare(got, expected, {}).map);
    for (const uint64_t at : {7 * 200 + 16, 5 * 200 + 23, 5 * 200 + 24, 99 * 200 + 199}) set_code(S32, got, at, at);

    const MismatchMap map = compare(got, expected, {}).map.value_or(MismatchMap({}));
    CHECK(std::tuple(map.width(), map.cell_rows(), map.cell_columns()) == std::tuple(200U, 4U, 8U));
    std::vector<std::tuple<size_t, uint64_t, uint64_t, std::string>> wrong;
    for (size_t at = 0; const MismatchMap::Cell& cell : map.cells()) {
        if (cell.mismatches > 0) wrong.emplace_back(at, cell.mismatches, cell.first, cell.got + " " + cell.expected);
        ++at;
    }
    CHECK(wrong ==
          decltype(wrong){{25 + 2, 2, 1023, "1023 1"}, {25 + 3, 1, 1024, "1024 1"}, {624, 1, 19999, "19999 1"}});
}

TEST_CASE("a map is small, and reaches the last element, whatever the shape") {
    const Shape shape = GENERATE(Shape{}, Shape{1}, Shape{65}, Shape{1025}, Shape{uint64_t{1} << 40}, Shape{999'983, 1},
                                 Shape{1, 999'983}, Shape{999'983, 3}, Shape{3, 999'983}, Shape{17, 61},
                                 Shape{4096, 4096}, Shape{3, 5, 7, 11, 13, 17, 19, 23});
    CAPTURE(shape);
    MismatchMap map(shape);
    const uint64_t elements = elements_of(shape);
    CHECK(map.cells().size() <= MismatchMap::kMostCells);
    CHECK(map.cells().size() >= std::min<uint64_t>(elements, 64));
    CHECK(&map.cell_of(elements - 1) <= &map.cells().back());
    CHECK(&map.cell_of(elements - 1) > &map.cells().back() - 64);
}

}  // namespace
}  // namespace davsim::data
