// Fixpipe's modes and layouts, against one element at a time.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>

#include "isa/formats/types.h"
#include "tests/isa/core.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using Catch::Contains;
using Catch::StartsWith;
using namespace quant_modes;
using enum Type;
using enum ScalarOp;
using Special = SpecialRegister;

enum class Order { Nz, Nd, Dn };
enum class Parameter { None, Scalar, PerColumn };

constexpr uint64_t kTo = 96, kFrom = 128, kTable = 384, kSourceStride = 48, kSourceMatrix = 150, kMatrix = 4096;

uint64_t parameter(float scale, int offset = 0, bool is_signed = true) {
    return bits(scale) | static_cast<uint64_t>(offset & 0x1FF) << 37 | uint64_t{is_signed} << 46;
}

struct Case {
    QuantMode_t mode = NoQuant;
    Type from = F32, to = F32;
    Parameter parameters = Parameter::None;
    Order order = Order::Nd;
    uint64_t m = 19, n = 41, stride = 64, matrices = 1, step = 1, relu = 0, dual = 0, sub_block = 0;
    bool split = false;
    uint64_t unit_flag = 0;
    ScalarOp op = FixpipeToGm;

    Values operands() const {
        return {kTo,
                kFrom,
                n,
                m,
                stride,
                kSourceStride,
                code(to),
                code(from),
                static_cast<uint64_t>(mode),
                relu,
                0,
                unit_flag,
                split,
                order == Order::Nd,
                order == Order::Dn,
                0,
                dual,
                sub_block};
    }

    Core core() const {
        Core core;
        core.registers[Special::FixpipeLoop] = order == Order::Nz ? 0 : kMatrix << 32 | kSourceMatrix << 16 | matrices;
        core.registers[Special::FixpipeChannel] = step << 48;
        core.registers[Special::FixpipeConfig] = kTable / 128 << 8;
        core.registers[Special::QuantPre] = parameter(-1.2345F, -7);
        core.registers[Special::ReluAlpha] = bits(0.25F);
        for (uint64_t i = 0; i < 6000; ++i) {
            const int32_t value = static_cast<int32_t>(core.memory.get(kL0C, 4 * i, 4)) >> (i % 3 * 6 + 12);
            core.memory.set(kL0C, 4 * i, 4, from == S32 ? value : bits(static_cast<float>(value) / 4));
        }
        for (int i = 0; i < 64; ++i) {
            core.memory.set(kParameters, kTable + 8 * i, 8,
                            parameter(static_cast<float>(i - 20) / 17, 8 * i - 256, i % 2 == 0));
        }
        return core;
    }

    uint32_t convert(uint32_t held, uint64_t word) const {
        const float sum = from == S32 ? static_cast<float>(static_cast<int32_t>(held)) : from_bits(held);
        if (to == S32) return relu != 0 && sum < 0 ? 0 : held;
        float value = parameters == Parameter::None ? sum : sum * from_bits(word & 0xFFFFE000);
        if (relu != 0 && sum < 0) value = relu == 1 ? 0 : sum / 4;
        if (is_float(to))
            return code_of(to, value, to == HiF8 ? Rounding::NearestAway : Rounding::NearestEven, to != F32);
        if (to == S4) {
            const int small_offset = static_cast<int>(word >> 37 & 15) - static_cast<int>(word >> 37 & 16);
            return std::clamp(static_cast<int>(std::clamp(std::nearbyint(value), -16.0F, 15.0F)) + small_offset, -8,
                              7) &
                   15;
        }
        const int offset = static_cast<int>(word >> 37 & 0xFF) - static_cast<int>(word >> 37 & 0x100);
        const int total = static_cast<int>(std::clamp(std::nearbyint(value), -256.0F, 255.0F)) + offset;
        return (word >> 46 & 1) != 0 ? std::clamp(total, -128, 127) : std::clamp(total, 0, 255);
    }

    uint64_t position(uint64_t row, uint64_t column) const {
        if (order != Order::Nz) return order == Order::Nd ? row * stride + column : column * stride + row;
        const uint64_t width = split ? 8 : std::max(16U, 256 / bits_of(to));
        const bool odd_last = column / width == n / width;
        return column / width * stride + row * (odd_last ? 16 : width) + column % width;
    }

    void describe(Naive& naive, uint64_t scalar) const {
        const uint64_t rows = dual == 1 ? m / 2 : m, columns = dual == 2 ? n / 2 : n;
        uint32_t low_nibble = 0;
        for (uint64_t i = 0; i < matrices * m * n; ++i) {
            // Neighbours in the destination follow each other.
            const uint64_t matrix = i / (m * n), row = order == Order::Dn ? i % m : i / n % m,
                           column = order == Order::Dn ? i / m % n : i % n;
            const uint64_t line = matrix * kSourceMatrix + column / 16 * kSourceStride + row * step;
            const uint32_t held = naive.read(kL0C, kFrom + 4 * (16 * line + column % 16), 4);
            const uint64_t word =
                parameters == Parameter::PerColumn ? naive.read(kParameters, kTable + 8 * column, 8) : scalar;
            const bool second = sub_block != 0 || row >= rows || column >= columns;
            const Memory memory = op == FixpipeToGm ? kGm : op == FixpipeToL1 ? kL1 : second ? kSecondUb : kUb;
            const uint64_t element = matrix * kMatrix + position(row % rows, column % columns);
            if (to != S4) {
                naive.write(memory, kTo + bytes_of(to) * element, convert(held, word), bytes_of(to));
            } else if (element % 2 == 0) {
                low_nibble = convert(held, word);
            } else {
                naive.write(memory, kTo + element / 2, low_nibble | convert(held, word) << 4);
            }
        }
    }

    std::string compare() const {
        const Core prepared = core();
        return prepared.compare(op, operands(),
                                [&](Naive& naive) { describe(naive, prepared.registers[Special::QuantPre]); });
    }

    std::string fault() const { return core().fault(op, operands()); }
};

uint64_t convert_one(QuantMode_t mode, Type to, float sum, uint64_t word, uint64_t ctrl = 0) {
    const Case test{.mode = mode, .to = to, .m = 1, .n = 1};
    Core core = test.core();
    core.registers[Special::QuantPre] = word;
    core.registers[Special::Ctrl] |= ctrl;
    core.memory.set(kL0C, kFrom, 4, bits(sum));
    core.run(FixpipeToGm, test.operands());
    return core.memory.get(kGm, kTo, bytes_of(to));
}

}  // namespace

TEST_CASE("Fixpipe copies and casts without a parameter") {
    Case test = GENERATE(Case{}, Case{NoQuant, S32, S32}, Case{F322F16, F32, F16}, Case{F322BF16, F32, BF16});
    for (test.relu = 0; test.relu <= (test.to == S32 ? 1 : 2); ++test.relu) {
        CAPTURE(test.mode, test.relu);
        CHECK(test.compare() == "same");
    }
}

TEST_CASE("a clipped ReLU limits what quantization gives") {
    const auto clipped = [](QuantMode_t mode, Type to, float sum, uint64_t ceiling) {
        const Case test{.mode = mode, .to = to, .m = 1, .n = 1, .relu = 1};
        Core core = test.core();
        core.registers[Special::QuantPre] = parameter(2, 10);
        core.registers[Special::ClipRelu] = ceiling;
        core.memory.set(kL0C, kFrom, 4, bits(sum));
        core.run(FixpipeToGm, with(test.operands(), 10, 1));
        return core.memory.get(kGm, kTo, bytes_of(to));
    };
    CHECK(clipped(F322F16, F16, 7, 0x4600) == 0x4600);
    CHECK(clipped(F322F16, F16, 1, 0x4600) == 0x3C00);
    CHECK(clipped(F322F16, F16, -7, 0x4600) == 0);
    CHECK(clipped(QF322B8_PRE, S8, 7, 20) == 20);
    CHECK(clipped(QF322B8_PRE, S8, 4, 20) == 18);
    CHECK_THROWS_WITH(clipped(F322F16, F16, 7, 0), Contains("set_fix_clip_relu"));
    CHECK_THROWS_WITH(clipped(F322BF16, BF16, 7, 1), Contains("can clip only"));
}

TEST_CASE("Fixpipe quantizes with one parameter, or with one for each column") {
    const auto [scalar, per_column, from, to] = GENERATE(
        std::tuple{QF322F32_PRE, VQF322F32_PRE, F32, F32}, std::tuple{QF322F16_PRE, VQF322F16_PRE, F32, F16},
        std::tuple{QF322BF16_PRE, VQF322BF16_PRE, F32, BF16}, std::tuple{QF322FP8_PRE, VQF322FP8_PRE, F32, E4M3},
        std::tuple{QF322HIF8_PRE, VQF322HIF8_PRE, F32, HiF8}, std::tuple{QF322B8_PRE, VQF322B8_PRE, F32, U8},
        std::tuple{DEQF16, VDEQF16, S32, F16}, std::tuple{QS322BF16_PRE, VQS322BF16_PRE, S32, BF16},
        std::tuple{REQ8, VREQ8, S32, S8});
    const uint64_t relu = GENERATE(0, 1, 2);
    CAPTURE(scalar, relu);
    CHECK(Case{.mode = scalar, .from = from, .to = to, .parameters = Parameter::Scalar, .relu = relu}.compare() ==
          "same");
    CHECK(
        Case{.mode = per_column, .from = from, .to = to, .parameters = Parameter::PerColumn, .relu = relu}.compare() ==
        "same");
}

TEST_CASE("Fixpipe rounds ties to even before the offset, and saturates as CTRL says") {
    constexpr uint64_t kOverflow = uint64_t{1} << 48, kKeepNan = uint64_t{1} << 50;
    const uint64_t one = parameter(1);
    CHECK(convert_one(QF322B8_PRE, S8, 2.5F, parameter(1, 1)) == 3);
    CHECK(convert_one(QF322B8_PRE, S8, 1000, parameter(1, -200)) == 55);
    CHECK(convert_one(QF322B8_PRE, S8, 200, parameter(1, 0, false)) == 200);
    CHECK(convert_one(QF322B8_PRE, S8, NAN, parameter(1, 9)) == 9);
    CHECK(convert_one(F322F16, F16, 1e6F, 0) == 0x7BFF);
    CHECK(convert_one(F322F16, F16, 1e6F, 0, kOverflow) == 0x7C00);
    CHECK(convert_one(QF322FP8_PRE, E4M3, 500, one, kOverflow) == 0x7F);
    CHECK(convert_one(QF322FP8_PRE, E4M3, NAN, one) == 0);
    CHECK(convert_one(QF322FP8_PRE, E4M3, NAN, one, kKeepNan) == 0x7F);
    CHECK(value_of(HiF8, convert_one(QF322HIF8_PRE, HiF8, 16, one)) == 16);
    CHECK(value_of(HiF8, convert_one(QF322HIF8_PRE_HYBRID, HiF8, 16, one)) == 20);
}

TEST_CASE("Fixpipe lays out elements of every width as ND, DN and NZ") {
    Case test = GENERATE(Case{}, Case{F322F16, F32, F16}, Case{VREQ8, S32, S8, Parameter::PerColumn});
    test.op = GENERATE(FixpipeToGm, FixpipeToL1);
    CAPTURE(test.mode, test.op);
    test.matrices = 2;
    test.stride = 43;
    CHECK(test.compare() == "same");
    test.order = Order::Dn;
    test.step = 2;
    CHECK(test.compare() == "same");
    test.order = Order::Nz;
    test.matrices = test.step = 1;
    test.stride = 640;
    for (const uint64_t n : {32, 48}) {
        test.n = n;
        CHECK(test.compare() == "same");
    }
}

TEST_CASE("Fixpipe packs 4-bit output in pairs, with 64 columns to a fractal") {
    Case test =
        GENERATE(Case{REQ4, S32, S4, Parameter::Scalar}, Case{VREQ4, S32, S4, Parameter::PerColumn},
                 Case{QF322S4_PRE, F32, S4, Parameter::Scalar}, Case{VQF322S4_PRE, F32, S4, Parameter::PerColumn});
    test.relu = GENERATE(0, 2);
    CAPTURE(test.mode, test.relu);
    test.matrices = 2;
    CHECK_THAT(test.fault(), StartsWith("unsupported") && Contains("within a byte"));
    test.n = 42;
    CHECK(test.compare() == "same");
    test.order = Order::Dn;
    test.m = 18;
    CHECK(test.compare() == "same");
    test.order = Order::Nz;
    test.matrices = 1;
    test.n = 96;
    test.stride = 1280;
    CHECK_THAT(test.fault(), Contains("n for 4-bit NZ output"));
    test.n = test.parameters == Parameter::Scalar ? 128 : 64;
    test.op = FixpipeToUb;
    CHECK(test.compare() == "same");
}

TEST_CASE("4-bit output is rounded to five bits before its offset") {
    const auto nibble = [](float sum, int offset) {
        const Case test{.mode = QF322S4_PRE, .to = S4, .m = 1, .n = 2};
        Core core = test.core();
        core.registers[Special::QuantPre] = parameter(1, offset);
        core.memory.set(kL0C, kFrom, 4, bits(sum));
        core.run(FixpipeToGm, test.operands());
        return core.memory.get(kGm, kTo, 1) & 15;
    };
    CHECK(nibble(2.5F, 1) == 3);
    CHECK(nibble(100, -10) == 5);
    CHECK(nibble(-100, 0) == 8);
}

TEST_CASE("channel split makes fractals of eight columns") {
    const ScalarOp op = GENERATE(FixpipeToGm, FixpipeToL1, FixpipeToUb);
    const uint64_t unit_flag = GENERATE(0, 3);
    CHECK(Case{.order = Order::Nz, .n = 24, .stride = 160, .split = true, .unit_flag = unit_flag, .op = op}.compare() ==
          "same");
}

TEST_CASE("Fixpipe writes one vector core's UB, or halves each matrix between the two") {
    const uint64_t dual = GENERATE(0, 1, 2);
    CAPTURE(dual);
    CHECK(Case{.m = 18, .n = 32, .matrices = 2, .dual = dual, .sub_block = dual == 0, .op = FixpipeToUb}.compare() ==
          "same");
    CHECK(Case{.order = Order::Nz, .m = 18, .n = 64, .stride = 320, .dual = dual, .op = FixpipeToUb}.compare() ==
          "same");
}

TEST_CASE("Fixpipe reports its work, and its unit flag covers whole fractals") {
    const Case test{.m = 2, .n = 32, .matrices = 2, .dual = 1, .op = FixpipeToUb};
    const auto fixpipe = test.core().decode(test.op, with(test.operands(), 11, 2));
    CHECK(std::tuple(fixpipe->work.m, fixpipe->work.n, fixpipe->work.bytes) == std::tuple(4, 32, 512));
    CHECK(fixpipe->work.both_vector_cores);
    CHECK(fixpipe->unit_flag == UnitFlag::Check);
    CHECK(fixpipe->unit_flag_region.bytes == 1024);
    CHECK(Case{.matrices = 0}.compare() == "same");
}

TEST_CASE("Fixpipe refuses what the documents forbid, and says what davsim lacks") {
    CHECK(Case{VDEQF16, F32, F16}.fault() ==
          "illegal: the Fixpipe goes from f32 to f16, but its mode VDEQF16 is for s32 to f16");
    CHECK_THAT((Case{NoQuant, F32, F16}.fault()), StartsWith("illegal"));
    CHECK(Case{F322F16, F32, None}.fault() == "accepted");
    CHECK_THAT(Case{.n = 4096}.fault(), StartsWith("illegal: the Fixpipe's n is 4096"));
    CHECK_THAT(Case{.stride = 40}.fault(), Contains("must be at least 41"));
    CHECK_THAT(Case{.order = Order::Nz}.fault(), Contains("n for NZ output"));
    CHECK_THAT((Case{.order = Order::Dn, .step = 0}.fault()), Contains("set_channel_para"));
    CHECK_THAT(Case{.split = true}.fault(), Contains("split channels"));
    CHECK_THAT(Case{.op = FixpipeToUb}.fault(), StartsWith("misaligned: the Fixpipe's UB row length"));
    CHECK_THAT((Case{.n = 32, .dual = 1, .op = FixpipeToUb}.fault()), Contains("split by rows"));
    CHECK_THAT((Case{.n = 48, .dual = 2, .op = FixpipeToUb}.fault()), Contains("split by columns"));
    CHECK_THAT((Case{.n = 32, .relu = 1, .dual = 2, .op = FixpipeToUb}.fault()), Contains("ReLU"));

    const Case scaled{QF322F16_PRE, F32, F16};
    Core core = scaled.core();
    for (const size_t option : {8, 9, 10, 15}) {
        CHECK_THAT(core.fault(FixpipeToGm, with(scaled.operands(), option, 7)), StartsWith("unsupported"));
    }
    core.registers[Special::QuantPre] = parameter(INFINITY);
    CHECK_THAT(core.fault(FixpipeToGm, scaled.operands()), Contains("must not be Inf"));
    core.registers[Special::QuantPre] = parameter(1);
    core.registers[Special::Ctrl] |= 1 << 6;
    CHECK_THAT(core.fault(FixpipeToGm, scaled.operands()), Contains("f16 elements while atomic stores of f32"));
}

}  // namespace davsim::isa::test
