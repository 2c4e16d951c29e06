// The number formats, through the scalar functions and through vcvt.
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "isa/formats/convert.h"
#include "isa/formats/types.h"
#include "tests/isa/function.h"
#include "tests/isa/reference.h"

namespace davsim::isa::test {
namespace {

using enum Type;

using enum Rounding;

const std::vector kUsual = {NearestEven, NearestAway, Floor, Ceil, Truncate};

Codes every_code(Type type) { return lanes<uint32_t>(std::identity(), size_t{1} << bits_of(type)); }

// Every value of `to` and every tie between two of them, each with its f32 neighbours and in both signs.
Codes ties_of(Type to) {
    std::vector<double> grid;
    for (const uint32_t code : every_code(to)) {
        if (const double value = value_of(to, code); std::isfinite(value) && !std::signbit(value))
            grid.push_back(value);
    }
    std::ranges::sort(grid);
    grid.push_back(to == HiF8 ? 49152 : 2 * grid.back() - grid[grid.size() - 2]);
    Codes inputs = {0, 1, 0x007FFFFF, 0x7F7FFFFF, 0x7F800000, 0x7F800001, 0x7FC00000};
    for (size_t i = 1; i < grid.size(); ++i) {
        for (const double value : {(grid[i - 1] + grid[i]) / 2, grid[i]}) {
            for (const int step : {-1, 0, 1}) inputs.push_back(code_of(F32, value) + step);
        }
    }
    for (size_t i = 0, count = inputs.size(); i < count; ++i) inputs.push_back(inputs[i] | 0x80000000);
    return inputs;
}

// Ties and limits of the integers at every power of two, and random bits.
Codes hard_words(Type from) {
    Codes inputs = {0x7F800000, 0xFF800000, 0x7FC00000, 0x80000000, 1};
    for (int power = 0; power < 34; ++power) {
        for (const double offset : {0.0, 0.5, 1.5, -0.5, -1.0, std::ldexp(1, power - 24), std::ldexp(3, power - 24)}) {
            for (const int sign : {1, -1}) {
                for (const int step : {-1, 0, 1})
                    inputs.push_back(code_of(from, sign * (std::ldexp(1, power) + offset)) + step);
            }
        }
    }
    std::mt19937 random(1);
    for (int i = 0; i < 4096; ++i) inputs.push_back(random());
    return inputs;
}

VectorInstruction vcvt(Type from, Type to, Rounding rounding = Default, Saturation saturation = Saturation::Default) {
    return {.op = VectorOp::Vcvt, .type = to, .source_type = from, .rounding = rounding, .saturation = saturation};
}

uint32_t convert_one(const VectorInstruction& instruction, uint32_t code, Ctrl ctrl = {}) {
    return apply(instruction, {code}, {}, ctrl)[0];
}

void check_conversion(Type from, Type to, const std::vector<Rounding>& roundings) {
    const Codes inputs = bits_of(from) <= 16           ? every_code(from)
                         : from == F32 && is_float(to) ? ties_of(to)
                                                       : hard_words(from);
    for (const Rounding rounding : roundings) {
        for (const Saturation saturation : {Saturation::Off, Saturation::On}) {
            CAPTURE(name_of(from), name_of(to), rounding, saturation);
            const bool saturate = (saturation == Saturation::On && from != E8M0) || (from == S16 && to == U32);
            const Codes expected = lanes<uint32_t>(
                [&](size_t i) { return code_of(to, value_of(from, inputs[i]), rounding, saturate); }, inputs.size());
            check_equal(apply(vcvt(from, to, rounding, saturation), inputs, {}, Ctrl{0}), expected, inputs);
        }
    }
}

TEST_CASE("every code of every narrow format decodes to its value") {
    const Type type = GENERATE(F16, BF16, E4M3, E5M2, E8M0, HiF8, E2M1, E1M2);
    CAPTURE(name_of(type));
    const Codes codes = every_code(type);
    check_equal(lanes<uint32_t>([&](size_t i) { return code_of(F32, decode(type, i)); }, codes.size()),
                lanes<uint32_t>([&](size_t i) { return code_of(F32, value_of(type, i)); }, codes.size()), codes);
}

TEST_CASE("the formats have their documented limits") {
    CHECK(decode(F16, 0x7BFF) == 65504);
    CHECK(decode(F16, 1) == 0x1p-24F);
    CHECK(decode(BF16, 1) == 0x1p-133F);
    CHECK(decode(E4M3, 0x7E) == 448);
    CHECK(decode(E5M2, 0x7B) == 57344);
    CHECK(decode(E8M0, 0) == 0x1p-127F);
    CHECK(decode(HiF8, 0xEE) == -32768);
    CHECK(decode(HiF8, 1) == 0x1p-22F);
    CHECK(decode(E2M1, 15) == -6);
    CHECK(decode(E1M2, 7) == 1.75F);
}

TEST_CASE("encode rounds at every tie") {
    const Type type = GENERATE(F16, BF16, E4M3, E5M2, HiF8, E2M1, E1M2);
    const Codes inputs = ties_of(type);
    for (const Rounding rounding : type == HiF8 ? std::vector{NearestAway} : kUsual) {
        CAPTURE(name_of(type), rounding);
        check_equal(
            lanes<uint32_t>([&](size_t i) { return encode(type, from_bits(inputs[i]), rounding); }, inputs.size()),
            lanes<uint32_t>([&](size_t i) { return code_of(type, from_bits(inputs[i]), rounding); }, inputs.size()),
            inputs);
    }
}

TEST_CASE("encode saturates on request and rejects what does not exist") {
    CHECK(encode(F16, 1e6F) == 0x7C00);
    CHECK(encode(F16, 1e6F, Default, true) == 0x7BFF);
    CHECK(encode(E4M3, NAN, Default, true) == 0);
    CHECK(encode(E4M3, NAN, Default, true, true) == 0x7F);
    CHECK_THROWS_AS(encode(S32, 1), Fault);
    CHECK_THROWS_AS(encode(F16, 1, Hybrid), Fault);
    CHECK_THROWS_AS(encode(HiF8, 1, Floor), Fault);
    CHECK_THROWS_AS(decode(None, 0), Fault);
}

TEST_CASE("vcvt rounds between floats at every tie in every mode") {
    using Pairs = std::vector<std::pair<Type, Type>>;
    for (const auto& [from, to] :
         Pairs{{F32, F16}, {F32, BF16}, {F16, BF16}, {BF16, F16}, {BF16, E2M1}, {BF16, E1M2}}) {
        check_conversion(from, to, kUsual);
    }
    check_conversion(F32, F16, {Odd});
    for (const Type to : {E4M3, E5M2}) check_conversion(F32, to, {NearestEven});
    for (const Type from : {F32, F16}) check_conversion(from, HiF8, {NearestAway});
    check_conversion(BF16, E8M0, {Truncate});
}

TEST_CASE("vcvt widens every code of every float") {
    for (const Type from : {F16, BF16, E4M3, E5M2, HiF8}) check_conversion(from, F32, {NearestEven});
    for (const Type from : {E8M0, E2M1, E1M2}) check_conversion(from, BF16, {NearestEven});
    check_conversion(HiF8, F16, {NearestEven});
}

TEST_CASE("vcvt converts between floats and integers") {
    for (const Type to : {S32, S16}) check_conversion(F32, to, kUsual);
    for (const Type to : {S32, S16, S8, U8}) check_conversion(F16, to, kUsual);
    check_conversion(BF16, S32, kUsual);
    check_conversion(S32, F32, kUsual);
    check_conversion(S16, F16, kUsual);
    check_conversion(S16, F32, {NearestEven});
    for (const Type from : {S8, U8}) check_conversion(from, F16, {NearestEven});
}

TEST_CASE("vcvt converts between integers") {
    for (const Type from : {S32, U32}) {
        for (const Type to : {S16, U16, U8}) check_conversion(from, to, {Default});
    }
    for (const Type to : {S32, U32, U8}) check_conversion(S16, to, {Default});
    for (const Type to : {U32, U8}) check_conversion(U16, to, {Default});
    for (const Type to : {S16, S32}) check_conversion(S8, to, {Default});
    for (const Type to : {U16, U32}) check_conversion(U8, to, {Default});
}

TEST_CASE("hybrid rounding dithers with the source's last bits, away from 1") {
    const VectorInstruction from_f32 = vcvt(F32, HiF8, Hybrid), from_f16 = vcvt(F16, HiF8, Hybrid);
    const auto rounded = [](const VectorInstruction& instruction, uint32_t code) {
        return decode(HiF8, convert_one(instruction, code));
    };
    CHECK(rounded(from_f32, bits(15)) == 15);
    CHECK(rounded(from_f32, bits(0.125F)) == 0.125F);
    CHECK(rounded(from_f32, bits(1.0625F)) == 1.125F);
    CHECK(rounded(from_f32, bits(16)) == 20);  // 0 >= 0
    CHECK(rounded(from_f32, bits(16) + 1) == 16);
    // 17 is a quarter of the way to 20, which is 0x1000 in 14 bits, and the low bits add 0x20 to that.
    CHECK(rounded(from_f32, bits(17) + 0x1020) == 20);
    CHECK(rounded(from_f32, bits(17) + 0x1021) == 16);
    CHECK(rounded(from_f32, bits(0x1p-23F)) == 0x1p-22F);
    CHECK(rounded(from_f32, bits(0x1p-23F) + 0x3000) == 0);
    CHECK(rounded(from_f32, bits(0x1p-24F)) == 0);
    CHECK(rounded(from_f16, code_of(F16, 16)) == 16);
    CHECK(rounded(from_f16, code_of(F16, 17)) == 20);
    CHECK(rounded(from_f16, code_of(F16, 18) + 1) == 16);
    CHECK(rounded(from_f16, code_of(F16, 19) + 1) == 20);
}

TEST_CASE("CTRL or the instruction decides on saturation") {
    constexpr uint64_t kGlobal = 1ULL << 60, kFloats = 1ULL << 48, kWhole = 1ULL << 59;
    using S = Saturation;
    const auto [ctrl, own, floats_saturate, integers_saturate] = GENERATE(table<uint64_t, S, bool, bool>({
        {Ctrl::kReset, S::Off, true, true},
        {kGlobal | kFloats, S::On, false, true},
        {kGlobal | kWhole, S::On, true, false},
        {kFloats | kWhole, S::On, true, true},
        {0, S::Off, false, false},
        {0, S::Default, false, false},
    }));
    CHECK(convert_one(vcvt(F32, F16, Default, own), bits(-1e6F), {ctrl}) == (floats_saturate ? 0xFBFF : 0xFC00));
    CHECK(convert_one(vcvt(F32, E4M3, Default, own), bits(500), {ctrl}) == (floats_saturate ? 0x7E : 0x7F));
    CHECK(convert_one(vcvt(F32, HiF8, Default, own), bits(40960), {ctrl}) == (floats_saturate ? 0x6E : 0x6F));
    CHECK(convert_one(vcvt(F16, U8, Default, own), code_of(F16, 257), {ctrl}) == (integers_saturate ? 255 : 1));
    CHECK(convert_one(vcvt(S32, U8, Default, own), 256, {ctrl}) == (integers_saturate ? 255 : 0));
}

TEST_CASE("CTRL bit 50 keeps NaN in fp8 alone") {
    const Ctrl keeps = ctrl_with(Ctrl::kFp8KeepsNan);
    for (const Type to : {E4M3, E5M2}) {
        CHECK(convert_one(vcvt(F32, to), bits(NAN)) == 0);
        CHECK(convert_one(vcvt(F32, to), bits(NAN), keeps) == 0x7F);
    }
    for (const Type to : {F16, BF16, HiF8}) CHECK(convert_one(vcvt(F32, to), bits(NAN), keeps) == 0);
}

TEST_CASE("vcvt puts narrow values in their slot and reads the mask at the source") {
    Function f;
    const auto run = [&](VectorInstruction instruction, uint8_t slot, Value a, const Bytes& mask) {
        instruction.variant = slot;
        instruction.a = a;
        instruction.mask = f.predicate(mask);
        return f.add(instruction);
    };
    const Value floats = f.constant<float>({1, 2, 4});
    CHECK(f.read<uint8_t>(run(vcvt(F32, E4M3), 2, floats, {1, 0, 0, 0, 0, 1, 1, 1, 1})) ==
          padded<uint8_t>({0, 0, 0x38, 0, 0, 0, 0, 0, 0, 0, 0x48}));
    const Value halves = f.constant<uint16_t>({0x3C00, 0x4000, 0x4200, 0x4400});
    CHECK(f.read<float>(run(vcvt(F16, F32), 1, halves, {1, 0, 0, 0, 0, 0, 1})) == padded<float>({0, 4}));
    const Value bytes = f.constant<int8_t>({1, -2, 3, -4});
    CHECK(f.read<int16_t>(run(vcvt(S8, S16), 1, bytes, {1, 0, 0, 1})) == padded<int16_t>({0, -4}));

    const Value bf16s = f.constant<uint16_t>({0x3F80, 0xC0C0, 0x3F80, 0x3F80});  // 1, -6, 1, 1
    const Value fp4s = run(vcvt(BF16, E2M1), 3, bf16s, {1, 0, 0, 0, 0, 0, 1});
    CHECK(f.read<uint8_t>(fp4s) == padded<uint8_t>({0, 0, 0, 0xF2}));
    CHECK(f.read<uint16_t>(run(vcvt(E2M1, BF16), 3, fp4s, {0, 0, 0, 1})) == padded<uint16_t>({0x3F80, 0xC0C0}));
}

TEST_CASE("vtrc rounds to whole numbers and keeps the sign of zero") {
    const Type type = GENERATE(F16, BF16, F32);
    const Codes inputs = type == F32 ? hard_words(F32) : every_code(type);
    for (const Rounding rounding : kUsual) {
        CAPTURE(name_of(type), rounding);
        const Codes expected = lanes<uint32_t>(
            [&](size_t i) { return code_of(type, whole_number(value_of(type, inputs[i]), rounding)); }, inputs.size());
        check_equal(apply({.op = VectorOp::Vtrc, .type = type, .rounding = rounding}, inputs, {}, kOverflowing),
                    expected, inputs);
    }
}

}  // namespace
}  // namespace davsim::isa::test
