// The arithmetic of SIMT threads, against the host's library in double and against the manual's examples.
#include <bit>
#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "isa/base/fault.h"
#include "isa/threads/arithmetic.h"

namespace davsim::isa::thread_math_test {
namespace {

using enum ThreadMath;
using Reference = double (*)(double);

constexpr Ctrl kOverflowing{Ctrl::kReset | uint64_t{1} << Ctrl::kFloatsOverflow}, kSaturating{Ctrl::kReset};
constexpr Ctrl kByInstruction{uint64_t{1} << Ctrl::kFloatsOverflow};

uint32_t word(float value) { return std::bit_cast<uint32_t>(value); }

float of(ThreadMath function, float a, float b = 0) {
    return std::bit_cast<float>(thread_math(function, Type::F32, word(a), word(b), 0, kOverflowing));
}

uint64_t cast(Type to, Type from, uint64_t bits, Rounding rounding = Rounding::NearestEven, Ctrl ctrl = kOverflowing,
              Saturation saturation = Saturation::Off) {
    return thread_convert(to, from, rounding, saturation, bits, ctrl);
}

// Whether it is the float nearest to `exact`, or all but a tie. Zeros must have the right sign.
bool is_nearest(float got, double exact) {
    const auto nearest = static_cast<float>(exact);
    if (std::isnan(exact)) return word(got) == 0x7FFFFFFF;
    return word(got) == word(nearest) || (got != 0 && std::abs(got - exact) < 1.01 * std::abs(nearest - exact));
}

// Floats of every size and both signs, many of the usual sizes, and the special ones.
std::vector<float> operands() {
    std::vector<float> values = {0, 0.5, 1, 2, 3, 1000, 0x1.000002p0, 0x1.fffffep0, 0x1.f37c8ap95, INFINITY, NAN};
    for (uint32_t bits = 0x00800000; bits < 0x7F800000; bits += 4000037) values.push_back(std::bit_cast<float>(bits));
    for (int step = 1; step < 300; ++step) values.push_back(static_cast<float>(step) * 0.0371F);
    for (size_t i = values.size(); i-- > 0;) values.push_back(-values[i]);
    return values;
}

TEST_CASE("a thread's functions give the nearest float") {
    const std::pair<ThreadMath, Reference> functions[] = {
        {Sqrt, std::sqrt},    {Cbrt, std::cbrt},   {Exp, std::exp},   {Exp2, std::exp2},   {Exp10, ::exp10},
        {Expm1, std::expm1},  {Log, std::log},     {Log2, std::log2}, {Log10, std::log10}, {Log1p, std::log1p},
        {Sin, std::sin},      {Cos, std::cos},     {Tan, std::tan},   {Asin, std::asin},   {Acos, std::acos},
        {Atan, std::atan},    {Sinh, std::sinh},   {Cosh, std::cosh}, {Tanh, std::tanh},   {Asinh, std::asinh},
        {Acosh, std::acosh},  {Atanh, std::atanh}, {Erf, std::erf},   {Erfc, std::erfc},   {Tgamma, std::tgamma},
        {Lgamma, std::lgamma}};
    for (const auto& [function, reference] : functions) {
        for (const float x : operands()) {
            const double exact = reference(x);
            if (std::fpclassify(static_cast<float>(exact)) == FP_SUBNORMAL || is_nearest(of(function, x), exact))
                continue;
            FAIL("function " << static_cast<int>(function) << " of " << x << " is " << of(function, x) << ", not "
                             << exact);
        }
    }
}

TEST_CASE("a thread's pow and atan2 have C's special cases") {
    const float values[] = {0.0F, -0.0F, 1, -1, 2, -2, 3, -3, 0.3F, -7.7F, 19.5F, INFINITY, -INFINITY, NAN};
    for (const float x : values) {
        for (const float y : values) {
            CAPTURE(x, y);
            CHECK(is_nearest(of(Pow, x, y), std::pow(double{x}, y)));
            CHECK(is_nearest(of(Atan2, x, y), std::atan2(double{x}, y)));
            CHECK(is_nearest(of(Hypot, x, y), std::hypot(double{x}, y)));
        }
    }
}

TEST_CASE("a thread's functions that C lacks") {
    for (const float x : {1e-20F, 0.001F, 0.3F, 0.5F, 0.7F, 0.999F}) {
        CAPTURE(x);
        CHECK(std::erf(double{of(ErfInv, -x)}) == Approx(-x).epsilon(1e-7));
        CHECK(std::erfc(double{of(ErfcInv, x)}) == Approx(x).epsilon(1e-5));  // erfc is steep in its tail
        CHECK(of(NormCdf, of(NormCdfInv, x)) == Approx(x).epsilon(1e-5));
        CHECK(is_nearest(of(Erfcx, 9 * x), std::exp(double{9 * x} * (9 * x)) * std::erfc(double{9 * x})));
        CHECK(is_nearest(of(SinPi, x), std::sin(std::numbers::pi * x)));
    }
    CHECK(of(ErfInv, 1) == INFINITY);
    CHECK(word(of(SinPi, -3)) == word(-0.0F));
    CHECK(word(of(CosPi, 1e6F + 0.5F)) == 0);
    CHECK(of(BesselI0, 2) == 2.2795853F);
    CHECK(of(BesselI1, -2) == -1.5906369F);
}

TEST_CASE("a thread flushes subnormals only where the manual says so") {
    CHECK(of(Exp, -90) == 0);
    CHECK(of(Sqrt, 0x1p-140F) == 0);
    CHECK(word(of(Divide, -0x1p-100F, 0x1p30F)) == word(-0.0F));
    CHECK(of(Log2, 0x1p-140F) == -140);
    CHECK(thread_math(Divide, Type::F16, 0x0002, 0x4000, 0, kOverflowing) == 0x0001);
}

TEST_CASE("a thread's maximum orders the zeros, and may prefer NaN") {
    CHECK(word(of(Max, -0.0F, 0)) == 0);
    CHECK(word(of(Min, 0, -0.0F)) == word(-0.0F));
    CHECK(of(Max, NAN, -1) == -1);
    CHECK(of(Min, 1, NAN) == 1);
    CHECK(std::isnan(of(MaxOrNan, 1, NAN)));
}

TEST_CASE("a thread's arithmetic on halves rounds once, and f16 saturates by CTRL") {
    // 1.0625^2 lies halfway between two bf16 numbers, and 2^-100 decides.
    CHECK(thread_math(Fma, Type::BF16, 0x3F88, 0x3F88, 0x0D80, kOverflowing) == 0x3F91);
    CHECK(thread_math(Fma, Type::BF16, 0x3F88, 0x3F88, 0x0000, kOverflowing) == 0x3F90);
    CHECK(thread_math(Add, Type::F16, 0x7BFF, 0x7BFF, 0, kOverflowing) == 0x7C00);
    CHECK(thread_math(Add, Type::F16, 0x7BFF, 0x7BFF, 0, kSaturating) == 0x7BFF);
    CHECK(thread_math(Add, Type::BF16, 0x7F7F, 0x7F7F, 0, kSaturating) == 0x7F80);
}

TEST_CASE("a thread's conversions round in each mode") {
    struct Row {
        Rounding rounding;
        int32_t of_minus_2_5;
        uint32_t of_2_25_and_2, of_half_and_2_12, of_2_40_and_more;
    };
    const Row row = GENERATE(
        Row{Rounding::NearestEven, -2, 0x4C000000, 0x3800, 0x5381},
        Row{Rounding::NearestAway, -3, 0x4C000001, 0x3801, 0x5381},
        Row{Rounding::Floor, -3, 0x4C000000, 0x3800, 0x5380}, Row{Rounding::Ceil, -2, 0x4C000001, 0x3801, 0x5381},
        Row{Rounding::Truncate, -2, 0x4C000000, 0x3800, 0x5380}, Row{Rounding::Odd, -3, 0x4C000001, 0x3801, 0x5381});
    CAPTURE(row.rounding);
    CHECK(cast(Type::S32, Type::F32, word(-2.5F), row.rounding) == static_cast<uint32_t>(row.of_minus_2_5));
    CHECK(cast(Type::F32, Type::F32, word(-2.5F), row.rounding) == word(row.of_minus_2_5));
    CHECK(cast(Type::F32, Type::S32, (1 << 25) + 2, row.rounding) == row.of_2_25_and_2);
    CHECK(cast(Type::F16, Type::F32, word(0.5F + 0x1p-12F), row.rounding) == row.of_half_and_2_12);
    // Only its last bit takes this past a tie.
    CHECK(cast(Type::BF16, Type::U64, 0x101'0000'0001, row.rounding) == row.of_2_40_and_more);
}

TEST_CASE("a thread's conversions to and from integers reach their ends") {
    CHECK(cast(Type::S32, Type::F32, word(INFINITY)) == 0x7FFFFFFF);
    CHECK(cast(Type::S32, Type::F32, word(-3e9F)) == 0x80000000);
    CHECK(cast(Type::S64, Type::F32, word(0x1p63F)) == INT64_MAX);
    CHECK(cast(Type::U64, Type::F32, word(0x1p63F)) == uint64_t{1} << 63);
    CHECK(cast(Type::U32, Type::F16, 0xBC00) == 0);
    CHECK(cast(Type::S32, Type::F32, word(NAN)) == 0);
    CHECK(cast(Type::F32, Type::S32, 0x80000000) == word(-0x1p31F));
    CHECK(cast(Type::F32, Type::U64, UINT64_MAX) == word(0x1p64F));
    CHECK(cast(Type::F32, Type::S32, 0xFEFFFFFF, Rounding::Floor) == word(-16777218.0F));
    CHECK_THROWS_AS(cast(Type::S32, Type::F32, word(0.5F), Rounding::Hybrid), Fault);
}

TEST_CASE("CTRL decides whether a thread's conversion saturates") {
    const auto narrowed = [](Ctrl ctrl, Saturation own) {
        return cast(Type::F16, Type::F32, word(1e6F), Rounding::NearestEven, ctrl, own);
    };
    CHECK(narrowed(kOverflowing, Saturation::On) == 0x7C00);
    CHECK(narrowed(kSaturating, Saturation::Off) == 0x7BFF);
    CHECK(narrowed(kByInstruction, Saturation::On) == 0x7BFF);
    CHECK(narrowed(kByInstruction, Saturation::Off) == 0x7C00);
    // Widening follows bit 48 alone.
    CHECK(cast(Type::BF16, Type::F16, 0x7C00, Rounding::NearestEven, kByInstruction, Saturation::On) == 0x7F80);
    CHECK(cast(Type::BF16, Type::F16, 0x7C00, Rounding::NearestEven, Ctrl{0}) == 0x7F7F);
}

}  // namespace
}  // namespace davsim::isa::thread_math_test
