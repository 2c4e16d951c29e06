// Whole functions against cycle counts that VfSimulator's authors measured on the vendor's CAModel.
#include <catch2/catch.hpp>

#include "tests/model/vector/recording.h"

namespace davsim::test {
namespace {

using enum VectorOp;

Approx near(double published, double share = 0.05) { return Approx(published).epsilon(share); }

template <typename Step>
Cycles map_registers(uint32_t registers, Step step, uint32_t unroll = 1) {
    Recording code;
    code.pset();
    code.loop(registers, [&](uint64_t offset) { code.store(kOutput + offset, step(code, code.load(offset))); }, unroll);
    return code.cycles();
}

Value silu(Recording& code, Value x) {
    const Value below = code.compute(Vadds, code.compute(Vexp, code.compute(Vmuls, x)));
    const Value above = code.compute(Vadds, code.compute(Vmuls, x));
    return code.compute(Vmul, x, code.compute(Vdiv, above, below));
}

TEST_CASE("SiLU, which keeps the units busy") {
    CHECK(map_registers(16, silu) == near(160));
    CHECK(map_registers(64, silu) == near(386, 0.07));
    CHECK(map_registers(96, silu) == near(538, 0.07));
}

// Four steps of Horner's rule.
Value polynomial(Recording& code, Value sum, Value x) {
    for (int step = 0; step < 4; ++step) sum = code.compute(Vadds, code.compute(Vmul, sum, x));
    return sum;
}

Value polynomial_gelu(Recording& code, Value x) {
    const Value half = code.compute(Vmuls, x);
    const Value clamped = code.compute(Vmaxs, code.compute(Vmins, code.compute(Vmuls, x)));
    const Value square = code.compute(Vmul, clamped, clamped);
    const Value above =
        code.compute(Vmul, polynomial(code, code.compute(Vadds, code.compute(Vmuls, square)), square), clamped);
    const Value below = polynomial(code, code.compute(Vadds, square), square);
    return code.compute(Vmul, code.compute(Vadds, code.compute(Vdiv, above, below)), half);
}

TEST_CASE("polynomial GELU, recorded in source order and unrolled") {
    CHECK(map_registers(96, polynomial_gelu, 2) == near(2021));
    CHECK(map_registers(96, polynomial_gelu, 4) == near(1712));
    CHECK(map_registers(96, polynomial_gelu, 8) == near(1718));
}

TEST_CASE("long chains, whose iterations overlap only as far as the queue reaches") {
    CHECK(map_registers(16, [](Recording& code, Value x) { return chain(code, Vadds, 512, x); }) == near(21823));
    CHECK(map_registers(16, [](Recording& code, Value x) { return chain(code, Vexp, 512, x); }) == near(95492));
}

TEST_CASE("passes over memory with a barrier between them") {
    Recording code;
    code.pset();
    for (int pass = 0; pass < 128; ++pass) {
        const uint64_t from = pass % 2 * kOutput;
        if (pass > 0) code.mem_bar(isa::kVectorStore, isa::kVectorLoad);
        code.loop(128,
                  [&](uint64_t at) { code.store(kOutput - from + at, chain(code, Vadds, 4, code.load(from + at))); });
    }
    CHECK(code.cycles() == near(36641));
}

// PTO's TCVT from f32 to e4m3, which takes 118 cycles for five registers and 178 for ten.
TEST_CASE("a barrier between stores costs 12 cycles an iteration") {
    const auto cycles = [](uint32_t registers) {
        Recording code;
        code.loop(registers, [&](uint64_t at) {
            code.mem_bar(isa::kVectorStore, isa::kVectorStore);
            code.store(kOutput + at, code.load(at));
        });
        return code.cycles();
    };
    CHECK(cycles(10) - cycles(5) == 178 - 118);
}

// PTO's TMINS on 20 rows.
TEST_CASE("a row of n iterations takes n + 5 cycles") {
    const auto [columns, published] = GENERATE(table<uint32_t, double>({{2, 189}, {3, 209}}));
    Recording code;
    code.pset();
    code.loop(20, [&, count = columns](uint64_t row) {
        code.loop(count, [&](uint64_t at) {
            code.store(kOutput + 4 * row + at, code.compute(Vmins, code.load(4 * row + at)));
        });
    });
    CHECK(code.cycles() == near(published));
}

// PTO's TROWSUM of 512 floats a row.
TEST_CASE("reductions overlap as far as a unit holds instructions in flight") {
    const auto [rows, published] = GENERATE(table<uint32_t, double>({{16, 386}, {32, 696}}));
    Recording code;
    const Value first_lane = code.plt(1);
    code.loop(rows, [&](uint64_t row) {
        Value sum = code.add({.op = Vbr, .type = Type::F32});
        code.loop(8, [&](uint64_t at) {
            code.plt(512 - at / 4);
            sum = code.compute(Vadd, sum, code.compute(Vcadd, code.load(8 * row + at)));
        });
        code.add({.op = Vsts, .type = Type::F32, .a = sum, .mask = first_lane, .address = kOutput + row});
    });
    CHECK(code.cycles() == near(published));
}

// The vendor's floor_mod sample, on silicon: 16384 registers a core in 510 microseconds, with copies beside them.
TEST_CASE("a division of integers takes many times as long as the dozen instructions around it") {
    constexpr uint32_t kRegisters = 128;
    Recording code;
    const auto step = [&](VectorOp op, Value a, Value b = kUnwritten) { return code.compute(op, a, b, Type::S32); };
    const auto select = [&](Value condition, Value yes, Value no) {
        return code.add({.op = Vsel, .type = Type::U32, .a = yes, .b = no, .mask = condition});
    };
    const Value constant = code.add({.op = Vbr, .type = Type::S32});
    code.loop(kRegisters, [&](uint64_t at) {
        code.plt(64 * kRegisters - at / 4);
        const Value x = code.load(at), y = code.load(0x8000 + at);
        const Value exact = step(Vsub, x, step(Vmul, y, step(Vdiv, x, y)));
        const Value rest = select(step(Vcmps, y), exact, constant);
        const Value sum = step(Vadd, rest, y), inexact = step(Vcmps, rest), sign = step(Vand, rest, constant);
        const Value differs = step(Vcmp, sign, step(Vand, y, constant));
        code.store(kOutput + at, select(step(Pand, differs, inexact), sum, rest));
    });
    CHECK(code.cycles() * 16384.0 / kRegisters / 1650 == near(510, 0.15));
}

TEST_CASE("the smallest function that stores a register") {
    Recording code;
    code.pset();
    code.store(0, code.compute(Vdups));
    CHECK(code.cycles() == near(49));
}

// The vendor's ND-to-NZ sample, on silicon: each core moves 8192 rows, in tiles of 144, at 1650 cycles a microsecond.
TEST_CASE("strided stores with and without bank conflicts") {
    const auto [stride, microseconds] = GENERATE(table<uint64_t, double>({{144, 45.25}, {145, 9.14}}));
    Recording code;
    code.pset();
    code.loop(144, [&, blocks = stride](uint64_t at) { code.strided(Vsstb, kOutput + at / 8, blocks, code.load(at)); });
    CHECK(code.cycles() * 8192.0 / 144 / 1650 == near(microseconds));
}

}  // namespace
}  // namespace davsim::test
