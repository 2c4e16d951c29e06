// Fused arithmetic, carries, counting, and the conversions with s4 and s64.
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "tests/isa/function.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using enum VectorOp;
using enum Type;
using Halves = std::vector<uint16_t>;
using Wides = std::vector<int64_t>;

// Runs an instruction on the lanes that `a` fills, and gives `count` elements of its result.
template <class Result, class T>
std::vector<Result> run(VectorInstruction instruction, size_t count, const std::vector<T>& a,
                        const std::vector<T>& b = {}, const std::vector<T>& c = {}, Ctrl ctrl = {}) {
    Function f;
    f.ctrl = ctrl;
    instruction.a = f.constant(a);
    instruction.b = f.constant(b);
    instruction.c = f.constant(c);
    instruction.mask = f.first(U8, a.size() * sizeof(T));
    std::vector<Result> result = f.read<Result>(f.add(instruction));
    result.resize(count);
    return result;
}

uint16_t f16(double value) { return code_of(F16, value); }

TEST_CASE("vlrelu and vprelu scale what is not positive") {
    const Codes a = {bits(3), bits(-8), bits(-0.0F), bits(NAN)};
    CHECK(apply({.op = Vlrelu, .type = F32, .scalar = bits(0.25F)}, a) ==
          Codes{bits(3), bits(-2), bits(-0.0F), 0x7FFFFFFF});
    CHECK(apply({.op = Vprelu, .type = F16}, {f16(3), f16(-8)}, {f16(5), f16(-2)}) == Codes{f16(3), f16(16)});
}

TEST_CASE("vabsdif is the distance, and vmod has the divisor's sign") {
    CHECK(apply({.op = Vabsdif, .type = F32}, {bits(1), bits(5)}, {bits(4), bits(-2)}) == Codes{bits(3), bits(7)});
    CHECK(apply({.op = Vmod, .type = S16}, {7, 0xFFF9, 7, 0xFFF9, 0x8000, 5}, {3, 3, 0xFFFD, 0xFFFD, 0xFFFF, 0}) ==
          Codes{1, 2, 0xFFFE, 0xFFFF, 0, 0xFFFF});
    CHECK(apply({.op = Vmod, .type = U32}, {0xFFFFFFFF}, {0xFFFFFFFD}) == Codes{2});
}

TEST_CASE("multiply-adds read the destination, and keep its inactive lanes only when merging") {
    const Codes a = {bits(2)}, b = {bits(3)}, c = {bits(5), bits(9)};
    CHECK(run<float>({.op = Vmula, .type = F32}, 2, a, b, c) == std::vector<float>{11, 0});
    CHECK(run<float>({.op = Vmadd, .type = F32, .merging = true}, 2, a, b, c) == std::vector<float>{13, 9});
    CHECK(run<float>({.op = Vaxpy, .type = F32, .scalar = bits(10)}, 2, a, {}, c) == std::vector<float>{25, 0});
    CHECK(run<uint16_t>({.op = Vmula, .type = S16}, 2, Halves{300, 0xFFFF}, {300, 4}, {1, 1}) == Halves{24465, 0xFFFD});
}

TEST_CASE("multiply-adds round once") {
    // The products lie halfway between two results, so the tiny terms decide.
    CHECK(run<uint32_t>({.op = Vmula, .type = F32}, 2, Codes{bits(4097), bits(4097)}, {bits(4097), bits(4099)},
                        {bits(0x1p-100F), bits(-0x1p-100F)}) == Codes{bits(16785410), bits(16793602)});
    CHECK(run<uint16_t>({.op = Vmula, .type = F16}, 2, Halves{f16(683), f16(293)}, {f16(3), f16(7)}, {1, 0x8001}) ==
          Halves{f16(2050), f16(2050)});
    // 2^127 * 2 - 2^127 does not overflow on the way.
    CHECK(run<uint16_t>({.op = Vmula, .type = BF16}, 1, Halves{0x7F00}, {0x4000}, {0xFF00}) == Halves{0x7F00});
    const Halves large = {f16(300)};
    CHECK(run<uint16_t>({.op = Vmula, .type = F16}, 1, large, large) == Halves{0x7BFF});
    CHECK(run<uint16_t>({.op = Vmula, .type = F16}, 1, large, large, {}, kOverflowing) == Halves{0x7C00});

    std::mt19937 random(1);
    for (int round = 0; round < 50; ++round) {
        const auto any = [&](size_t) { return random(); };
        const Codes a = lanes<uint32_t>(any), b = lanes<uint32_t>(any);
        const Codes c =
            lanes<uint32_t>([&](size_t i) { return i % 2 == 0 ? random() : bits(-from_bits(a[i]) * from_bits(b[i])); });
        const Codes expected = lanes<uint32_t>([&](size_t i) {
            const float sum = std::fma(from_bits(a[i]), from_bits(b[i]), from_bits(c[i]));
            return std::isnan(sum) ? 0x7FFFFFFF : bits(sum);
        });
        check_equal(run<uint32_t>({.op = Vmula, .type = F32}, a.size(), a, b, c), expected, a);
    }
}

TEST_CASE("vexpdif and vmulscvt convert in the chosen part") {
    const Codes powers = apply({.op = Vexp, .type = F32}, {bits(2), bits(20)});
    const Halves a = {f16(3), f16(15)}, b = {f16(1), f16(-5)};
    for (const uint8_t part : {0, 1}) {
        CHECK(run<uint32_t>({.op = Vexpdif, .type = F32, .source_type = F16, .variant = part}, 2, a, b) ==
              Codes{powers[part], 0});
    }
    CHECK(run<uint32_t>({.op = Vexpdif, .type = F32, .source_type = F32}, 2, Codes{bits(3)}, {bits(1)}) ==
          Codes{powers[0], 0});
    CHECK(run<uint16_t>({.op = Vmulscvt, .type = F16, .source_type = F32, .variant = 1, .scalar = bits(3)}, 4,
                        Codes{bits(683), bits(1e6)}) == Halves{0, f16(2050), 0, 0x7BFF});
}

TEST_CASE("carries chain 32-bit sums and differences into 64-bit ones") {
    const std::vector<uint64_t> x = {UINT64_MAX, 5, 0x100000000, 0xFFFFFFFF, 7}, y = {8, 5, 1, 1, 9};
    const bool adds = GENERATE(true, false);
    Function f;
    const auto half = [&](const std::vector<uint64_t>& values, int shift) {
        return f.constant(lanes<uint32_t>([&](size_t i) { return values[i] >> shift; }, values.size()));
    };
    const Value mask = f.first(U32, x.size());
    const Value low = f.add({.op = adds ? Vaddc : Vsubc, .type = U32, .a = half(x, 0), .b = half(y, 0), .mask = mask});
    const Value high = f.add(
        {.op = adds ? Vaddcs : Vsubcs, .type = S32, .a = half(x, 32), .b = half(y, 32), .c = low + 1, .mask = mask});
    const Codes lows = f.read<uint32_t>(low), highs = f.read<uint32_t>(high);
    for (size_t i = 0; i < x.size(); ++i)
        CHECK((uint64_t{highs[i]} << 32 | lows[i]) == (adds ? x[i] + y[i] : x[i] - y[i]));
    CHECK(viewed_as<uint32_t>(f.read_predicate(high + 1)) == padded(adds ? Codes{1} : Codes{1, 1, 1, 1}));
}

TEST_CASE("vmull gives both halves of a product") {
    const Type type = GENERATE(S32, U32);
    Function f;
    const Value low = f.add({.op = Vmull,
                             .type = type,
                             .a = f.constant(Codes{0xFFFFFFFE, 7}),
                             .b = f.constant(Codes{3, 7}),
                             .mask = f.first(U32, 1)});
    CHECK(f.read<uint32_t>(low) == padded(Codes{0xFFFFFFFA}));
    CHECK(f.read<uint32_t>(low + 1) == padded(Codes{type == S32 ? 0xFFFFFFFF : 2}));
}

TEST_CASE("vcpadd adds neighbours into the lower half") {
    const auto counting = lanes<uint16_t>([](size_t i) { return f16(static_cast<double>(i)); }, 127);
    CHECK(run<uint16_t>({.op = Vcpadd, .type = F16, .source_type = F16}, 128, counting) ==
          padded(lanes<uint16_t>([](size_t i) { return f16(i == 63 ? 126 : 4 * static_cast<double>(i) + 1); }, 64)));
}

TEST_CASE("vsqz packs the active lanes, and vusqz counts those before each lane") {
    Function f;
    const Value mask = f.predicate({0, 1, 1, 0, 0, 0, 1, 1});
    CHECK(f.read<uint16_t>(f.add({.op = Vsqz, .type = F16, .a = f.constant(Halves{5, 6, 7, 8, 9}), .mask = mask})) ==
          padded(Halves{6, 8}));
    CHECK(f.read<uint16_t>(f.add({.op = Vusqz, .type = S16, .mask = mask})) ==
          lanes<uint16_t>([](size_t i) { return std::min<size_t>(i / 2, 2); }));
}

TEST_CASE("histograms add the active bytes to half of the bins") {
    const Bytes values = {1, 1, 3, 129, 255}, before = viewed_as<uint8_t>(Halves{10, 20});
    const auto bins = [&](VectorOp op, Half half) {
        return run<uint16_t>({.op = op, .type = U16, .source_type = U8, .variant = variant(half)}, 4, values, {},
                             before);
    };
    CHECK(bins(Dhistv2, Half::Lower) == Halves{10, 22, 0, 1});
    CHECK(bins(Dhistv2, Half::Upper) == Halves{10, 21, 0, 0});
    CHECK(bins(Chistv2, Half::Lower) == Halves{10, 22, 2, 3});
    CHECK(bins(Chistv2, Half::Upper) == Halves{13, 24, 4, 4});
}

TEST_CASE("s4 converts in pairs") {
    const Codes nibbles = {0, 7, 8, 15};
    CHECK(apply({.op = Vcvt, .type = S16, .source_type = S4}, nibbles) == Codes{0, 7, 0xFFF8, 0xFFFF});
    CHECK(apply({.op = Vcvt, .type = F16, .source_type = S4}, nibbles) == Codes{0, f16(7), f16(-8), f16(-1)});
    CHECK(apply({.op = Vcvt, .type = BF16, .source_type = S4}, nibbles) == Codes{0, 0x40E0, 0xC100, 0xBF80});
    const Codes halves = {f16(2.5), f16(-2.5), f16(18), f16(-9)};
    const VectorInstruction narrow{.op = Vcvt, .type = S4, .source_type = F16, .rounding = Rounding::Floor};
    CHECK(apply(narrow, halves) == Codes{2, 13, 7, 8});
    CHECK(apply(narrow, halves, {}, ctrl_with(Ctrl::kIntegerCastsWrap)) == Codes{2, 13, 2, 7});
    CHECK(run<uint8_t>({.op = Vcvt, .type = S4, .source_type = S16, .variant = 2}, 4, Halves{100, 0xFFFE}) ==
          Bytes{0, 0, 0xE7, 0});
}

TEST_CASE("s64 converts to and from s32") {
    CHECK(run<int64_t>({.op = Vcvt, .type = S64, .source_type = S32, .variant = 1}, 2,
                       std::vector<int32_t>{1, -2, 3}) == Wides{-2, 0});
    const VectorInstruction narrow{.op = Vcvt, .type = S32, .source_type = S64, .variant = 1};
    const Wides wide = {0x100000005, INT64_MIN};
    CHECK(run<int32_t>(narrow, 4, wide) == std::vector<int32_t>{0, INT32_MAX, 0, INT32_MIN});
    CHECK(run<int32_t>(narrow, 4, wide, {}, {}, ctrl_with(Ctrl::kIntegerCastsWrap)) ==
          std::vector<int32_t>{0, 5, 0, 0});
}

TEST_CASE("s64 converts to and from f32 in every rounding mode") {
    using enum Rounding;
    const Rounding rounding = GENERATE(NearestEven, NearestAway, Floor, Ceil, Truncate);
    const VectorInstruction widen{.op = Vcvt, .type = S64, .source_type = F32, .rounding = rounding};
    const auto to_s64 = [&](float value, Ctrl ctrl) {
        return run<int64_t>(widen, 1, Codes{bits(value)}, {}, {}, ctrl)[0];
    };
    for (const float value : {0.0F, 1e-40F, -0.5F, 1.5F, 2.5F, -2.75F, 3e18F, -0x1p63F})
        CHECK(to_s64(value, {}) == static_cast<int64_t>(whole_number(value, rounding)));
    const Ctrl wrapping = ctrl_with(Ctrl::kIntegerCastsWrap);
    CHECK(to_s64(0x1.1p64F, {}) == INT64_MAX);
    CHECK(to_s64(0x1.1p64F, wrapping) == int64_t{1} << 60);
    CHECK(to_s64(1e38F, wrapping) == 0);
    CHECK(to_s64(-INFINITY, wrapping) == INT64_MIN);
    CHECK(to_s64(NAN, {}) == 0);

    for (const int64_t value : Wides{0, -3, 0x1000001, -0x1000003, 0xFFFFFF8000, -0x123456789ABC, INT64_MIN}) {
        CHECK(run<uint32_t>({.op = Vcvt, .type = F32, .source_type = S64, .rounding = rounding}, 1, Wides{value})[0] ==
              code_of(F32, static_cast<double>(value), rounding));
    }
}

}  // namespace
}  // namespace davsim::isa::test
