// Predicates, and instructions that fill registers or move their lanes.
#include <catch2/catch.hpp>

#include "isa/formats/types.h"
#include "tests/isa/function.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using enum Type;
using enum VectorOp;

TEST_CASE("pset and plt set the bit of each lane's lowest byte") {
    const Type type = GENERATE(U8, U16, U32, U64);
    const size_t width = bytes_of(type), count = kRegisterBytes / width;
    const auto bits_where = [&](auto is_set) {
        return lanes<uint8_t>([&](size_t i) { return i % width == 0 && is_set(i / width); });
    };
    Function f;
    const auto pset = [&](Pattern pattern) {
        return f.read_predicate(f.add({.op = Pset, .type = type, .variant = variant(pattern)}));
    };
    using P = Pattern;
    const std::pair<P, size_t> prefixes[] = {
        {P::All, count}, {P::Vl1, 1},   {P::Vl2, 2},   {P::Vl3, 3},     {P::Vl4, 4},          {P::Vl8, 8},
        {P::Vl16, 16},   {P::Vl32, 32}, {P::Vl64, 64}, {P::Vl128, 128}, {P::Half, count / 2}, {P::Quarter, count / 4},
        {P::None, 0}};
    for (const auto& prefix : prefixes)
        CHECK(pset(prefix.first) == bits_where([&](size_t i) { return i < prefix.second; }));
    CHECK(pset(P::M3) == bits_where([](size_t i) { return i % 3 == 0; }));
    CHECK(pset(P::M4) == bits_where([](size_t i) { return i % 4 == 0; }));
    for (const size_t active : {size_t{0}, size_t{5}, count - 1, count, size_t{1} << 40}) {
        CHECK(f.read_predicate(f.first(type, active)) == bits_where([&](size_t i) { return i < active; }));
    }
}

TEST_CASE("predicate logic gives zero outside the mask") {
    const auto [op, expected] = GENERATE(table<VectorOp, Bytes>({{Pand, {0, 0, 0, 1}},
                                                                 {Por, {0, 1, 1, 1}},
                                                                 {Pxor, {0, 1, 1, 0}},
                                                                 {Pnot, {1, 1, 0, 0}},
                                                                 {Psel, {0, 0, 1, 1, 0, 1, 0, 1}}}));
    Function f;
    const Value a = f.predicate({0, 0, 1, 1, 0, 0, 1, 1}), b = f.predicate({0, 1, 0, 1, 0, 1, 0, 1});
    CHECK(f.read_predicate(f.add({.op = op, .type = U8, .a = a, .b = b, .mask = f.first(U8, 4)})) == padded(expected));
}

TEST_CASE("predicates are packed, unpacked and interleaved") {
    Function f;
    const Value a = f.predicate({1, 1, 0, 1, 1, 0}), b = f.predicate({0, 1});
    CHECK(f.read_predicate(f.add({.op = Ppack, .type = U8, .a = a})) == padded<uint8_t>({1, 0, 1}));
    const Value upper = f.add({.op = Ppack, .type = U8, .variant = variant(Half::Upper), .a = a});
    CHECK(f.read_predicate(upper) == lanes<uint8_t>([](size_t i) { return i == 128 || i == 130; }));
    CHECK(f.read_predicate(f.add({.op = Punpack, .type = U8, .variant = variant(Half::Upper), .a = upper})) ==
          padded<uint8_t>({1, 0, 0, 0, 1}));
    const Value mixed = f.add({.op = Pintlv, .type = U16, .a = a, .b = b});
    CHECK(f.read_predicate(mixed) == padded<uint8_t>({1, 1, 0, 1, 0, 1, 0, 0, 1}));
    CHECK(f.read_predicate(f.add({.op = Pdintlv, .type = U16, .a = mixed, .b = mixed + 1}) + 1) ==
          padded<uint8_t>({0, 1}));
}

TEMPLATE_TEST_CASE("registers are filled, selected and shuffled at each width", "", uint8_t, uint16_t, uint32_t) {
    using T = TestType;
    constexpr Type kType = sizeof(T) == 1 ? E4M3 : sizeof(T) == 2 ? BF16 : F32;
    constexpr size_t kCount = kRegisterBytes / sizeof(T);
    Function f;
    const auto x = lanes<T>([](size_t i) { return i * 0x01030507 + 1; }),
               y = lanes<T>([](size_t i) { return ~i * 77; });
    const Value a = f.constant(x), b = f.constant(y), two = f.first(kType, 2);
    const auto joined = [&](size_t i) { return i < kCount ? x[i] : y[i - kCount]; };
    const auto mixed = [&](size_t i) { return i % 2 == 0 ? x[i / 2] : y[i / 2]; };

    CHECK(f.read<T>(f.add({.op = Vbr, .type = kType, .scalar = 9})) == std::vector<T>(kCount, 9));
    CHECK(f.read<T>(f.add({.op = Vdups, .type = kType, .mask = two, .scalar = 9})) == padded<T>({9, 9}));
    CHECK(f.read<T>(f.add({.op = Vdup, .type = kType, .a = a, .mask = two})) == padded<T>({x[0], x[0]}));
    CHECK(f.read<T>(f.add({.op = Vdup,
                           .type = kType,
                           .variant = variant(Half::Upper),
                           .merging = true,
                           .a = a,
                           .c = b,
                           .mask = two})) == lanes<T>([&](size_t i) { return i < 2 ? x.back() : y[i]; }));
    const auto chosen = lanes<T>([&](size_t i) { return i < 2 ? x[i] : y[i]; });
    CHECK(f.read<T>(f.add({.op = Vsel, .type = kType, .a = a, .b = b, .mask = two})) == chosen);
    CHECK(f.read<T>(f.add({.op = Vmov, .type = kType, .merging = true, .a = a, .c = b, .mask = two})) == chosen);
    CHECK(f.read<T>(f.add({.op = Vselr, .type = kType, .a = a, .b = b})) ==
          lanes<T>([&](size_t i) { return x[y[i] % kCount]; }));

    const Value interleaved = f.add({.op = Vintlv, .type = kType, .a = a, .b = b});
    const Value split = f.add({.op = Vdintlv, .type = kType, .a = a, .b = b});
    for (const uint32_t which : {0, 1}) {
        CHECK(f.read<T>(interleaved + which) == lanes<T>([&](size_t i) { return mixed(which * kCount + i); }));
        CHECK(f.read<T>(split + which) == lanes<T>([&](size_t i) { return joined(2 * i + which); }));
    }
}

TEST_CASE("vpack truncates into one half, and vunpack extends one half") {
    Function f;
    const Value a = f.constant<int32_t>({0x12345678, -2});
    CHECK(f.read<uint16_t>(f.add({.op = Vpack, .type = U16, .source_type = S32, .a = a})) ==
          padded<uint16_t>({0x5678, 0xFFFE}));
    CHECK(f.read<uint32_t>(f.add({.op = Vpack, .type = U32, .source_type = U64, .a = a})) ==
          padded<uint32_t>({0x12345678}));
    CHECK(f.read<int64_t>(f.add({.op = Vunpack, .type = S64, .source_type = S32, .a = a})) ==
          padded<int64_t>({0x12345678, -2}));
    const uint8_t upper = variant(Half::Upper);
    const Value bytes = f.add({.op = Vpack, .type = U8, .source_type = U16, .variant = upper, .a = a});
    CHECK(f.read<int16_t>(f.add({.op = Vunpack, .type = S16, .source_type = S8, .variant = upper, .a = bytes})) ==
          padded<int16_t>({0x78, 0x34, -2, -1}));
    CHECK(f.read<uint16_t>(f.add({.op = Vunpack, .type = U16, .source_type = U8, .variant = upper, .a = bytes})) ==
          padded<uint16_t>({0x78, 0x34, 254, 255}));
}

TEST_CASE("vci counts up from the scalar, or down to it") {
    Function f;
    CHECK(f.read<int8_t>(f.add({.op = Vci, .type = S8, .scalar = 100})) ==
          lanes<int8_t>([](int i) { return 100 + i; }));
    CHECK(f.read<int16_t>(f.add({.op = Vci, .type = S16, .variant = variant(Direction::Decreasing), .scalar = 10})) ==
          lanes<int16_t>([](int i) { return 137 - i; }));
    CHECK(f.read<float>(f.add({.op = Vci, .type = F32, .scalar = bits(-2.5F)})) ==
          lanes<float>([](int i) { return i - 2.5; }));
    CHECK(f.read<uint16_t>(f.add({.op = Vci, .type = F16, .scalar = code_of(F16, 2000)})) ==
          lanes<uint16_t>([](int i) { return code_of(F16, 2000 + i); }));
}

}  // namespace
}  // namespace davsim::isa::test
