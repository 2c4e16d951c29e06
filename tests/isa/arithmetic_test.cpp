// Element-wise arithmetic, logic, shifts and comparisons, against doubles and 64-bit integers.
#include <catch2/catch.hpp>
#include <cmath>
#include <functional>
#include <random>

#include "isa/formats/types.h"
#include "isa/vector/table/table.h"
#include "tests/isa/function.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using enum Type;
using enum VectorOp;

uint32_t all_ones(Type type) { return ~0U >> (32 - bits_of(type)); }

struct Pairs {
    Codes a, b;
};

// Every pair of edge cases, then random pairs.
Pairs pairs_of(Type type) {
    const uint32_t sign = 1U << (bits_of(type) - 1);
    Codes edges = {0, 1, 2, 7, 8, 15, 16, 31, 32, 33, sign - 1, sign, sign + 1, all_ones(type)};
    if (is_float(type)) {
        for (const double value : {1.0, -1.0, 3.0, 1e300, -1e300}) edges.push_back(code_of(type, value));
        edges.push_back(code_of(type, 1e300) - 1);
    }
    Pairs pairs;
    for (const uint32_t a : edges) {
        pairs.a.insert(pairs.a.end(), edges.size(), a);
        pairs.b.insert(pairs.b.end(), edges.begin(), edges.end());
    }
    std::mt19937 random(2);
    for (int i = 0; i < 8192; ++i) {
        pairs.a.push_back(random() & all_ones(type));
        pairs.b.push_back((i % 2 == 0 ? random() : pairs.a.back() ^ random() >> (38 - bits_of(type))) & all_ones(type));
    }
    return pairs;
}

using Formula = std::function<uint32_t(Type, uint32_t, uint32_t)>;

void check_formula(VectorOp op, const std::vector<Type>& types, const Formula& formula, Ctrl ctrl = kOverflowing) {
    for (const Type type : types) {
        const VectorInstruction instruction{.op = op, .type = type};
        INFO(describe(instruction));
        const Pairs pairs = pairs_of(type);
        const Codes expected = lanes<uint32_t>(
            [&](size_t i) { return formula(type, pairs.a[i], pairs.b[i]) & all_ones(type); }, pairs.a.size());
        check_equal(apply(instruction, pairs.a, pairs.b, ctrl), expected, pairs.a);
    }
}

Formula by_value(double (*operation)(double, double), bool saturate = false) {
    return [=](Type type, uint32_t a, uint32_t b) {
        return code_of(type, operation(value_of(type, a), value_of(type, b)), Rounding::NearestEven, saturate);
    };
}

uint32_t flush(Type type, uint32_t code) {
    const double value = value_of(type, code);
    return std::abs(value) < (type == F32 ? 0x1p-126 : 0x1p-14) ? code_of(type, std::copysign(0, value)) : code;
}

Formula flushing(double (*operation)(double, double)) {
    return [=](Type type, uint32_t a, uint32_t b) {
        return flush(type, by_value(operation)(type, flush(type, a), flush(type, b)));
    };
}

double plus(double a, double b) { return a + b; }
double minus(double a, double b) { return a - b; }
double times(double a, double b) { return a * b; }
double negated(double a, double /*b*/) { return -a; }
double greater(double a, double b) {
    if (std::isnan(a) || std::isnan(b)) return NAN;
    return a > b || (a == b && std::signbit(b)) ? a : b;
}

const std::vector kIntegers = {U8, S8, U16, S16, U32, S32};
const std::vector kNumbers = {U8, S8, U16, S16, U32, S32, F16, BF16, F32};

TEST_CASE("sums, differences and products round to nearest or wrap") {
    check_formula(Vadd, kNumbers, by_value(plus));
    check_formula(Vsub, kNumbers, by_value(minus));
    check_formula(Vmul, {F16, BF16, F32}, by_value(times));
    check_formula(
        Vmul, {U16, S16, U32, S32}, [](Type, uint32_t a, uint32_t b) { return a * b; },
        ctrl_with(Ctrl::kIntegersSaturate));
}

TEST_CASE("CTRL saturates integer and f16 arithmetic, and never bf16 or f32") {
    const Ctrl integers = ctrl_with(Ctrl::kIntegersSaturate);
    check_formula(Vadd, kIntegers, by_value(plus, true), integers);
    check_formula(Vsub, kIntegers, by_value(minus, true), integers);
    check_formula(Vneg, {S8, S16, S32}, by_value(negated, true), integers);
    check_formula(Vmul, {F16}, by_value(times, true), Ctrl{});
    check_formula(Vmul, {F16}, by_value(times), Ctrl{0});
    check_formula(Vmul, {BF16, F32}, by_value(times), Ctrl{});
}

TEST_CASE("division and square roots are correctly rounded and flush subnormals") {
    check_formula(Vdiv, {F16, F32}, flushing([](double a, double b) { return a / b; }));
    check_formula(Vsqrt, {F16, F32}, flushing([](double a, double) { return std::sqrt(a); }));
    check_formula(Vdiv, {U16, S16, U32, S32},
                  by_value([](double a, double b) { return b == 0 ? -1 : std::trunc(a / b); }));
    // The manual's own examples.
    CHECK(apply({.op = Vdiv, .type = F32}, {0x3F800000, 0x0014440B}, {0x8036A794, 0x0053E3CF}) ==
          Codes{0xFF800000, 0x7FFFFFFF});
}

TEST_CASE("in maxima and minima NaN wins and -0 is less than +0") {
    check_formula(Vmax, kNumbers, by_value(greater));
    check_formula(Vmin, kNumbers, by_value([](double a, double b) { return -greater(-a, -b); }));
    check_formula(Vrelu, {S32, F16, F32}, by_value([](double a, double) { return greater(a, 0); }));
}

TEST_CASE("vabs and vneg wrap on integers and change only the sign of floats") {
    check_formula(Vabs, {S8, S16, S32}, by_value([](double a, double) { return std::abs(a); }));
    check_formula(Vneg, {S8, S16, S32}, by_value(negated));
    check_formula(Vabs, {F16, F32}, [](Type type, uint32_t a, uint32_t) { return a & all_ones(type) >> 1; });
    check_formula(Vneg, {F16, F32}, [](Type type, uint32_t a, uint32_t) { return a ^ ~(all_ones(type) >> 1); });
}

TEST_CASE("logic works on the bits of any type") {
    const std::vector types = {U8, E4M3, S16, F32};
    check_formula(Vand, types, [](Type, uint32_t a, uint32_t b) { return a & b; });
    check_formula(Vor, types, [](Type, uint32_t a, uint32_t b) { return a | b; });
    check_formula(Vxor, types, [](Type, uint32_t a, uint32_t b) { return a ^ b; });
    check_formula(Vnot, types, [](Type, uint32_t a, uint32_t) { return ~a; });
}

TEST_CASE("shifts past the width leave zero or the sign, and a negative count shifts the other way") {
    static constexpr auto kShift = [](Type type, uint32_t a, uint32_t b, bool is_left) -> uint32_t {
        if (b > all_ones(type) / 2) {
            b = -b & all_ones(type);
            is_left = !is_left;
        }
        if (is_left) return b < 32 ? a << b : 0;
        return code_of(type, std::ldexp(value_of(type, a), -static_cast<int>(std::min(b, 64U))), Rounding::Floor);
    };
    check_formula(Vshl, kIntegers, [](Type type, uint32_t a, uint32_t b) { return kShift(type, a, b, true); });
    check_formula(Vshr, kIntegers, [](Type type, uint32_t a, uint32_t b) { return kShift(type, a, b, false); });
}

TEST_CASE("a negative scalar count shifts the other way") {
    const auto [op, other] = GENERATE(table<VectorOp, VectorOp>({{Vshls, Vshrs}, {Vshrs, Vshls}}));
    for (const Type type : kIntegers) {
        const Codes a = pairs_of(type).a;
        for (const uint64_t count : {1U, 7U, 8U, 31U, 32U, 100U}) {
            check_equal(apply({.op = op, .type = type, .scalar = -count}, a),
                        apply({.op = other, .type = type, .scalar = count}, a), a);
        }
    }
}

TEST_CASE("a scalar operand acts like a register full of it") {
    const auto [scalar_op, op] = GENERATE(table<VectorOp, VectorOp>(
        {{Vadds, Vadd}, {Vmuls, Vmul}, {Vmaxs, Vmax}, {Vmins, Vmin}, {Vshls, Vshl}, {Vshrs, Vshr}}));
    const bool shifts = op == Vshl || op == Vshr;
    for (const Type type : shifts ? kIntegers : kNumbers) {
        if (op == Vmul && bytes_of(type) == 1) continue;
        const Codes a = pairs_of(type).a;
        for (const uint32_t scalar :
             shifts ? Codes{0, 3, 7, 8, 16, 31, 32, 100} : Codes{3, 0xC0A3C1F3 & all_ones(type)}) {
            CAPTURE(info(op).mnemonic, name_of(type), scalar);
            check_equal(apply({.op = scalar_op, .type = type, .scalar = scalar}, a),
                        apply({.op = op, .type = type}, a, Codes(a.size(), scalar)), a);
        }
    }
}

TEST_CASE("exp and ln are within 1 ulp") {
    const Type type = GENERATE(F16, F32);
    const VectorOp op = GENERATE(Vexp, Vln);
    const Codes inputs = type == F16 ? lanes<uint32_t>(std::identity(), 1 << 16)
                                     : lanes<uint32_t>([](size_t i) { return i * 16381; }, 1 << 18);
    const Codes results = apply({.op = op, .type = type}, inputs, {}, kOverflowing);
    // A result is right if it is either neighbour of the true value.
    const auto nearby = [&](size_t i) {
        const double x = value_of(type, flush(type, inputs[i])), exact = op == Vexp ? std::exp(x) : std::log(x);
        const uint32_t above = flush(type, code_of(type, exact, Rounding::Ceil));
        return results[i] == above ? above : flush(type, code_of(type, exact, Rounding::Floor));
    };
    check_equal(results, lanes<uint32_t>(nearby, inputs.size()), inputs);
}

TEST_CASE("exp and ln are exact at their special points") {
    CHECK(apply({.op = Vexp, .type = F32},
                {0, bits(-INFINITY), bits(INFINITY), bits(-87.3365478515625F), bits(89), bits(-NAN)}) ==
          Codes{bits(1), 0, bits(INFINITY), 0, bits(INFINITY), 0x7FFFFFFF});
    CHECK(apply({.op = Vln, .type = F32}, {bits(1), bits(-0.0F), 1, bits(INFINITY), bits(-1)}) ==
          Codes{0, bits(-INFINITY), bits(-INFINITY), bits(INFINITY), 0x7FFFFFFF});
}

TEST_CASE("inactive lanes are zero, or come from c when merging") {
    Function f;
    const Value a = f.constant<uint16_t>({0x3C00, 0x3C00, 0x3C00, 0x3C00}), old = f.constant<uint16_t>({5, 6, 7, 8});
    const Value words = f.first(U32, 2);  // selects the even ones of four 16-bit lanes
    const auto [op, type, value] = GENERATE(table<VectorOp, Type, uint16_t>(
        {{Vadd, F16, 0x4000}, {Vadd, S16, 0x7800}, {Vdiv, U16, 1}, {Vtrc, F16, 0x3C00}}));
    VectorInstruction instruction{.op = op, .type = type, .a = a, .b = a, .c = old, .mask = words};
    CHECK(f.read<uint16_t>(f.add(instruction)) == padded<uint16_t>({value, 0, value, 0}));
    instruction.merging = true;
    CHECK(f.read<uint16_t>(f.add(instruction)) == padded<uint16_t>({value, 6, value, 8}));
}

TEST_CASE("comparisons follow IEEE 754 and give zero outside the mask") {
    const Type type = GENERATE(from_range(kNumbers));
    const Pairs pairs = pairs_of(type);
    const size_t width = bytes_of(type), count = kRegisterBytes / width;
    for (size_t start = 0; start < 512; start += count) {
        Function f;
        const auto place = [&](const Codes& codes) {
            return f.constant(lanes<uint8_t>([&](size_t i) { return codes[start + i / width] >> 8 * (i % width); }));
        };
        const Value a = place(pairs.a), b = place(pairs.b), mask = f.first(type, count - 1);
        for (uint8_t test = 0; test < 6; ++test) {
            const auto expected = [&](size_t step) {
                return lanes<uint8_t>([&](size_t i) {
                    const double x = value_of(type, pairs.a[start + i / width]),
                                 y = value_of(type, pairs.b[start + i / width * step]);
                    return i % width == 0 && i / width < count - 1 &&
                           std::array{x == y, x != y, (x < y), x <= y, (x > y), x >= y}[test];
                });
            };
            CAPTURE(name_of(type), start, test);
            CHECK(f.read_predicate(f.add({.op = Vcmp, .type = type, .variant = test, .a = a, .b = b, .mask = mask})) ==
                  expected(1));
            CHECK(f.read_predicate(f.add(
                      {.op = Vcmps, .type = type, .variant = test, .a = a, .mask = mask, .scalar = pairs.b[start]})) ==
                  expected(0));
        }
    }
}

}  // namespace
}  // namespace davsim::isa::test
