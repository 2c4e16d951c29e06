// Sums, maxima and minima over a register and over its blocks.
#include <catch2/catch.hpp>
#include <cmath>

#include "tests/isa/function.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using enum Type;
using enum VectorOp;

Value reduce(Function& f, VectorOp op, Type type, Value a, Value mask, Type to = None) {
    return f.add({.op = op, .type = to == None ? type : to, .source_type = type, .a = a, .mask = mask});
}

TEST_CASE("sums of floats join neighbours in a tree and round at every level") {
    Function f;
    // From left to right, the ones would all be lost.
    const Value floats = f.constant<float>({0x1p24F, 1, 1, 1, 0, 0, 0, 0, 5, 6});
    CHECK(f.read<float>(reduce(f, Vcadd, F32, floats, f.first(F32, 8))) == padded<float>({0x1p24F + 2}));
    CHECK(f.read<float>(reduce(f, Vcgadd, F32, floats, f.all())) == padded<float>({0x1p24F + 2, 11}));
    const Value halves = f.constant<uint16_t>({0x6800, 0x3C00, 0x3C00, 0x3C00});  // 2048, 1, 1, 1
    CHECK(f.read<uint16_t>(reduce(f, Vcadd, F16, halves, f.all())) == padded<uint16_t>({0x6801}));
}

TEST_CASE("sums of f16 saturate as CTRL says") {
    Function f;
    const Value sum = reduce(f, Vcadd, F16, f.constant(std::vector<uint16_t>(128, 0x7000)), f.all());
    CHECK(f.read<uint16_t>(sum)[0] == 0x7BFF);
    f.ctrl = kOverflowing;
    CHECK(f.read<uint16_t>(sum)[0] == 0x7C00);
}

TEST_CASE("sums of integers are 32 bits wide") {
    Function f;
    const Value a = f.constant(lanes<int16_t>([](int i) { return -1000 - i; }));
    CHECK(f.read<int32_t>(reduce(f, Vcadd, S16, a, f.all(), S32)) == padded<int32_t>({-128000 - 127 * 64}));
    CHECK(f.read<uint32_t>(reduce(f, Vcadd, U16, a, f.first(U16, 2), U32)) == padded<uint32_t>({2 * 65536 - 2001}));
    CHECK(f.read<int32_t>(reduce(f, Vcgadd, S16, a, f.all(), S32)) ==
          padded(lanes<int32_t>([](int i) { return -16120 - 256 * i; }, 8)));
    const Value words = f.constant(lanes<uint32_t>([](size_t i) { return 0x80000000 + i; }));
    CHECK(f.read<uint32_t>(reduce(f, Vcadd, U32, words, f.all())) == padded<uint32_t>({63 * 32}));
}

TEST_CASE("vcmax and vcmin give the value and its first index") {
    Function f;
    std::vector<float> values(64, 1);
    values[3] = values[60] = -2;
    values[40] = values[41] = 7;
    const Value a = f.constant(values);
    CHECK(f.read<uint32_t>(reduce(f, Vcmax, F32, a, f.all())) == padded<uint32_t>({bits(7), 40}));
    CHECK(f.read<uint32_t>(reduce(f, Vcmin, F32, a, f.all())) == padded<uint32_t>({bits(-2), 3}));
    CHECK(f.read<uint32_t>(reduce(f, Vcmax, F32, a, f.first(F32, 40))) == padded<uint32_t>({bits(1), 0}));
    const Value shorts = f.constant(lanes<int16_t>([](int i) { return 100 - i; }));
    CHECK(f.read<int16_t>(reduce(f, Vcmin, S16, shorts, f.all())) == padded<int16_t>({-27, 127}));
    CHECK(f.read<int16_t>(reduce(f, Vcmax, U16, shorts, f.all())) == padded<int16_t>({-1, 101}));
}

TEST_CASE("in reductions NaN wins, zeros are ordered, and inactive lanes lose") {
    Function f;
    const Value a = f.constant<float>({-0.0F, 0, -0.0F, INFINITY, -NAN, NAN});
    for (const VectorOp op : {Vcmax, Vcmin})
        CHECK(f.read<uint32_t>(reduce(f, op, F32, a, f.all())) == padded<uint32_t>({0x7FFFFFFF, 4}));
    CHECK(f.read<uint32_t>(reduce(f, Vcmax, F32, a, f.first(F32, 3))) == padded<uint32_t>({0, 1}));
    CHECK(f.read<uint32_t>(reduce(f, Vcmin, F32, a, f.first(F32, 3))) == padded<uint32_t>({0x80000000, 0}));
    const Value none = f.first(U8, 0);
    CHECK(f.read<float>(reduce(f, Vcmax, F32, a, none)) == padded<float>({-INFINITY}));
    CHECK(f.read<uint16_t>(reduce(f, Vcmin, F16, a, none)) == padded<uint16_t>({0x7C00}));
    CHECK(f.read<int32_t>(reduce(f, Vcmax, S32, a, none)) == padded<int32_t>({INT32_MIN}));
}

TEST_CASE("vcgmax and vcgmin give one result for each block") {
    Function f;
    const Value floats = f.constant(lanes<float>([](int i) { return (i * 5) % 8 - i / 8; }));
    CHECK(f.read<float>(reduce(f, Vcgmax, F32, floats, f.first(F32, 56))) ==
          padded<float>({7, 6, 5, 4, 3, 2, 1, -INFINITY}));
    CHECK(f.read<float>(reduce(f, Vcgmin, F32, floats, f.all())) == padded<float>({0, -1, -2, -3, -4, -5, -6, -7}));
    const Value shorts = f.constant(lanes<uint16_t>([](int i) { return 0x7FF0 + i; }));
    CHECK(f.read<uint16_t>(reduce(f, Vcgmax, U16, shorts, f.first(U16, 20))) == padded<uint16_t>({0x7FFF, 0x8003}));
}

}  // namespace
}  // namespace davsim::isa::test
