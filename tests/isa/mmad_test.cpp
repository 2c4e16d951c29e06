// Mmad against one sum at a time, in the documented order.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>

#include "isa/formats/types.h"
#include "tests/isa/core.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using Catch::StartsWith;
using enum Type;

enum class Start { Zero, Bias, Sums };

constexpr uint64_t kC = 1024, kA = 2048, kB = 3072, kBiasAddress = 128;

struct Case {
    Type a = F16, b = F16;
    uint64_t m = 1, k = 1, n = 1;
    Start start = Start::Zero;
    bool mx = false, gemv = false;

    Values operands() const {
        return {
            kC | kBiasAddress << 32,   kA,      kB,      m, k, n, 0, !gemv, start == Start::Bias, start == Start::Zero,
            code(a == S8 ? S32 : F32), code(a), code(b), mx};
    }

    float element(Naive& naive, bool left, uint64_t row, uint64_t at) const {
        const Type type = left ? a : b;
        const bool flat = left && gemv;
        const uint64_t base = left ? kA : kB, offset = at * bits_of(type), group = at / 32;
        const uint64_t bit = flat ? offset : (offset / 256 * up(left ? m : n, 16) + row) * 256 + offset % 256;
        const uint64_t held = naive.read(left ? kL0A : kL0B, base + bit / 8, bytes_of(type));
        const double value = value_of(type, is_fp4(type) ? held >> bit % 8 & 15 : held);
        if (!mx) return static_cast<float>(value);
        const uint64_t scale = flat ? group : (row / 16 * (k / 64) + group / 2) * 32 + row % 16 * 2 + group % 2;
        return static_cast<float>(
            std::ldexp(value, static_cast<int>(naive.read(left ? kAScales : kBScales, base / 16 + scale)) - 127));
    }

    uint32_t sum(Naive& naive, uint64_t row, uint64_t column, uint32_t first) const {
        int64_t whole = static_cast<int32_t>(first);
        float real = from_bits(first);
        for (uint64_t at = 0; at < k; ++at) {
            const float term = element(naive, true, row, at) * element(naive, false, column, at);
            real += term;
            if (a == S8) whole += static_cast<int64_t>(term);
        }
        if (a == S8) return std::clamp<int64_t>(whole, INT32_MIN, INT32_MAX);
        return std::isnan(real) ? 0 : bits(std::clamp(real, -0x1.FFFFFEp127F, 0x1.FFFFFEp127F));
    }

    void describe(Naive& naive) const {
        for (uint64_t column = 0; column < up(n, 16); ++column) {
            for (uint64_t row = 0; row < up(m, 16); ++row) {
                const uint64_t at = kC + 4 * (16 * (column / 16 * up(m, 16) + row) + column % 16);
                uint32_t first = start == Start::Sums ? naive.read(kL0C, at, 4) : 0;
                if (row >= m || column >= n) {
                    naive.clobber(kL0C, at, 4);
                    continue;
                }
                if (start == Start::Bias) first = naive.read(kBias, kBiasAddress + 4 * column, 4);
                naive.write(kL0C, at, sum(naive, row, column, first), 4);
            }
        }
    }

    std::string compare(const Core& core) const {
        return core.compare(ScalarOp::Mmad, operands(), [&](Naive& naive) { describe(naive); });
    }
};

// Replaces noise with values near 1, so that every term shows in a sum's last bits.
void moderate(const Core& core, Memory memory, Type type) {
    if (type == S8 || is_fp4(type)) return;
    for (uint64_t at = 0; at < 16384; at += bytes_of(type)) {
        const double value =
            static_cast<int32_t>(core.memory.get(kGm, 3 * at + static_cast<int>(memory.space), 4)) * 0x1p-29;
        core.memory.set(memory, at, bytes_of(type),
                        code_of(type, value, type == HiF8 ? Rounding::NearestAway : Rounding::NearestEven));
    }
}

Core prepared(const Case& test) {
    Core core;
    moderate(core, kL0A, test.a);
    moderate(core, kL0B, test.b);
    moderate(core, kL0C, F32);
    moderate(core, kBias, F32);
    for (uint64_t at = 0; at < 2048; ++at) {
        for (const Memory scales : {kAScales, kBScales})
            core.memory.set(scales, at, 1, 124 + core.memory.get(scales, at, 1) % 7);
    }
    return core;
}

// The one sum of a row of A and a column of B, with these bits of CTRL set.
uint32_t dot(Type type, const Values& a, const Values& b, uint64_t ctrl = 0) {
    Core core;
    core.registers[SpecialRegister::Ctrl] |= ctrl;
    for (size_t i = 0; i < a.size(); ++i) {
        core.memory.set(kL0A, kA + i * bytes_of(type), bytes_of(type), a[i]);
        core.memory.set(kL0B, kB + i * bytes_of(type), bytes_of(type), b[i]);
    }
    core.run(ScalarOp::Mmad, Case{type, type, 1, a.size(), 1}.operands());
    return core.memory.get(kL0C, kC, 4);
}

}  // namespace

TEST_CASE("Mmad multiplies ragged matrices of every pair of types") {
    const auto [a, b] =
        GENERATE(std::pair{F16, F16}, std::pair{BF16, BF16}, std::pair{F32, F32}, std::pair{S8, S8},
                 std::pair{E4M3, E4M3}, std::pair{E4M3, E5M2}, std::pair{E5M2, E4M3}, std::pair{HiF8, HiF8});
    Case test{a, b, 19, 37, 41};
    const Core core = prepared(test);
    for (const Start start : {Start::Zero, Start::Bias, Start::Sums}) {
        CAPTURE(a, b, start);
        test.start = start;
        CHECK(test.compare(core) == "same");
    }
}

TEST_CASE("MX operands share a scale among 32 elements of k") {
    const auto [a, b] = GENERATE(std::pair{E4M3, E5M2}, std::pair{E2M1, E1M2}, std::pair{E1M2, E2M1});
    const Case test{a, b, 18, 128, 21, Start::Bias, true};
    CHECK(test.compare(prepared(test)) == "same");
}

TEST_CASE("GEMV reads A and its scales as flat vectors") {
    const Case test = GENERATE(Case{F16, F16, 1, 70, 50, Start::Sums, false, true},
                               Case{E2M1, E2M1, 1, 192, 32, Start::Zero, true, true});
    CHECK(test.compare(prepared(test)) == "same");
}

TEST_CASE("Inf, NaN and products that leave the range of f32 give the same sums on every host") {
    const Type type = GENERATE(F16, BF16, F32);
    CHECK(Case{type, type, 32, 3, 32, Start::Sums}.compare(Core()) == "same");
}

TEST_CASE("integer sums are exact however long, and saturate") {
    const Case test{S8, S8, 2, 2100, 2, Start::Bias};
    const Core core;
    for (uint64_t at = 0; at < 40000; ++at) {
        core.memory.set(kL0A, at, 1, at % 512 < 32 ? 127 : 0x81);
        core.memory.set(kL0B, at, 1, 127);
    }
    core.memory.set(kBias, kBiasAddress, 8, uint64_t{INT32_MAX - 5} << 32 | 1);
    CHECK(test.compare(core) == "same");
    core.run(ScalarOp::Mmad, test.operands());
    CHECK(core.memory.get(kL0C, kC, 8) == (uint64_t{INT32_MAX} << 32 | (127 * 127 * 2100 + 1)));
}

TEST_CASE("a sum takes its terms in the order of k, and rounds each product first") {
    const uint64_t one = bits(1), big = bits(0x1p24F), minus_big = bits(-0x1p24F), near_one = bits(1 + 0x1p-12F);
    CHECK(dot(F32, {big, one, minus_big}, {one, one, one}) == bits(0));
    CHECK(dot(F32, {big, minus_big, one}, {one, one, one}) == bits(1));
    CHECK(dot(F32, {bits(-1), near_one}, {one, near_one}) == bits(0x1p-11F));
}

TEST_CASE("CTRL chooses HF32 and its ties, HiF8, and saturation") {
    constexpr uint64_t kHiF8 = uint64_t{1} << 45, kHf32 = kHiF8 << 1, kTiesToZero = kHiF8 << 2, kOverflow = kHiF8 << 3;
    const Values tie{bits(1 + 0x3p-11F)}, one{bits(1)}, huge{bits(0x1p100F)};
    CHECK(dot(F32, tie, one) == tie[0]);
    CHECK(dot(F32, tie, one, kHf32) == bits(1 + 0x1p-9F));
    CHECK(dot(F32, one, tie, kHf32 | kTiesToZero) == bits(1 + 0x1p-10F));
    CHECK(dot(E4M3, {0x38}, {0x38}) == bits(1));
    CHECK(dot(E4M3, {0x08}, {0x10}, kHiF8) == bits(2));
    CHECK(dot(F32, huge, huge) == 0x7F7FFFFF);
    CHECK(dot(F32, huge, huge, kOverflow) == 0x7F800000);
    CHECK(dot(F16, {0x7C00}, {0}) == 0);
    CHECK(dot(F16, {0x7C00}, {0}, kOverflow) == 0x7FFFFFFF);
}

TEST_CASE("Mmad reports its work and its unit flag, and refuses what it cannot multiply") {
    const Core core;
    const Values good = Case{F16, F16, 20, 30, 40}.operands();
    const auto mmad = core.decode(ScalarOp::Mmad, with(good, 6, 3));
    CHECK(std::tuple(mmad->work.m, mmad->work.k, mmad->work.n) == std::tuple(20, 30, 40));
    CHECK(mmad->unit_flag == UnitFlag::CheckAndFlip);
    CHECK(mmad->unit_flag_region.extent() == 6 * 1024);
    CHECK(core.compare(ScalarOp::Mmad, with(good, 4, 0), [](Naive&) {}) == "same");

    const auto fault = [&](const Values& operands) { return core.fault(ScalarOp::Mmad, operands); };
    CHECK(fault(Case{F16, BF16}.operands()) == "illegal: the Mmad cannot multiply f16 by bf16 into f32");
    CHECK_THAT(fault(Case{E2M1, E2M1}.operands()), StartsWith("illegal"));
    CHECK_THAT(fault(Case{E4M3, E4M3, 1, 32, 1, Start::Zero, true}.operands()), StartsWith("illegal: the Mmad's k"));
    CHECK_THAT(fault(with(good, 3, 4096)), StartsWith("illegal: the Mmad's m is 4096"));
    CHECK_THAT(fault(with(good, 0, 512)), StartsWith("misaligned: the Mmad's L0C address"));
    CHECK_THAT(fault(with(good, 6, 1)), StartsWith("illegal: the Mmad has unit flag 1"));
}

}  // namespace davsim::isa::test
