// What limits a function, and whether each improvement gives the cycles that it promises.
#include "model/vector/analysis/analysis.h"

#include <catch2/catch.hpp>

#include "tests/model/vector/recording.h"

namespace davsim::test {
namespace {

using enum VectorOp;
using Catch::Contains;
using model::VectorAnalysis;

// A site stands for a place in a loop's body, which is counted in instructions from the last marker.
const isa::Site* site(size_t place) {
    static const std::array<isa::Site, 256> kSites{};
    return &kSites.at(place);
}

VectorAnalysis analyse(const Recording& code, const std::vector<std::string>& overrides = {}) {
    std::vector<const isa::Site*> sites;
    size_t place = 0;
    for (const isa::VectorInstruction& instruction : code.instructions) {
        sites.push_back(site(place++));
        if (instruction.op == LoopBegin || instruction.op == LoopNext) place = 0;
    }
    const model::VectorSettings settings = vector_settings(overrides);
    VectorAnalysis analysis = analyse_vector_function(code.instructions, sites, settings);
    Cycles cycles = settings.startup_cycles + settings.drain_cycles;
    for (const VectorAnalysis::Line& line : analysis.lines) cycles += line.cycles;
    CHECK(cycles == code.cycles(overrides));
    return analysis;
}

template <typename Body>
Recording loop_of(Body body, uint32_t unroll = 1) {
    Recording code;
    code.loop(96, [&](uint64_t at) { body(code, at); }, unroll);
    return code;
}

TEST_CASE("the limit is the resource that is busy, or what keeps all of them idle") {
    const auto limit = [](auto body) { return analyse(loop_of(body)).limit; };
    CHECK(limit([](Recording& code, uint64_t at) { code.store(at); }) == "store port");
    const auto sum_of = [](Recording& code, uint64_t at, uint64_t count) {
        std::vector<Value> values(count);
        for (uint64_t load = 0; load < count; ++load) values[load] = code.load(count * at + 256 * load);
        for (size_t next = 0; next + 2 < values.size(); next += 3) {
            values.push_back(code.add(
                {.op = Vaxpy, .type = Type::F32, .a = values[next], .b = values[next + 1], .c = values[next + 2]}));
        }
        return values.back();
    };
    const Recording sums = loop_of([&](Recording& code, uint64_t at) { code.store(at, sum_of(code, at, 9)); });
    CHECK(analyse(sums).limit == "UB bandwidth");
    CHECK(analyse(sums, {"vector.ports.ub_slots=3"}).limit == "load ports");
    CHECK(limit([](Recording& code, uint64_t at) { code.store(at, code.compute(Vexp, code.load(at))); }) ==
          "unit of vexp.f32");
    CHECK(limit([](Recording& code, uint64_t at) {
              const Value x = code.load(at);
              for (const VectorOp op : {Vadd, Vmax, Vmul})
                  code.store(at, code.compute(op, code.compute(op, x), code.compute(op, x)));
          }) == "issue rate");
    CHECK(limit([](Recording& code, uint64_t at) { code.store(at, chain(code, Vadds, 100, code.load(at))); }) ==
          "dependencies");
    CHECK(limit([](Recording& code, uint64_t at) {
              code.store(at, code.load(at));
              code.mem_bar(isa::kVectorStore, isa::kVectorLoad);
          }) == "barriers");
    Recording tiny;
    tiny.store(0, tiny.load(0));
    CHECK(analyse(tiny).limit == "start-up");
    CHECK(analyse(Recording()).lines.empty());
}

TEST_CASE("a conflicting stride gets the next one that is free of conflicts") {
    const auto with_stride = [](uint64_t blocks) {
        return loop_of([&](Recording& code, uint64_t at) { code.strided(Vsstb, at / 8, blocks, code.compute(Vdups)); });
    };
    const VectorAnalysis analysis = analyse(with_stride(96));
    CHECK(analysis.limit == "bank conflicts");
    CHECK(analysis.conflict_cycles == 96 * 7);
    const auto line = std::ranges::find(analysis.lines, "vsstb.f16", &VectorAnalysis::Line::name);
    REQUIRE(line != analysis.lines.end());
    CHECK(line->count == 96);
    CHECK(line->conflict_cycles == 96 * 7);
    REQUIRE(analysis.improvements.size() == 1);
    CHECK(analysis.improvements[0].kind == "bank-conflict");
    CHECK(analysis.improvements[0].site == site(1));
    CHECK_THAT(analysis.improvements[0].message, Contains("takes 8 cycles instead of 1") && Contains("stride of 97"));
    CHECK(analysis.improvements[0].cycles == with_stride(97).cycles());
    CHECK(analyse(with_stride(97)).improvements.empty());
}

TEST_CASE("two operands in the same banks get padding between them") {
    const auto with_padding = [](uint64_t bytes) {
        return loop_of([&](Recording& code, uint64_t at) {
            const Value first = code.load(2 * at);
            const Value sum = code.compute(Vadd, first, code.load(kOutput + bytes + 2 * at));
            // A store of one block leaves the banks to the loads.
            code.add({.op = Vsts,
                      .type = Type::F32,
                      .variant = static_cast<uint8_t>(isa::StoreDistribution::FirstB32),
                      .a = sum,
                      .address = 2 * kOutput});
        });
    };
    const VectorAnalysis analysis = analyse(with_padding(0));
    CHECK(analysis.limit == "bank conflicts");
    CHECK(analysis.conflict_cycles >= 96);
    REQUIRE(analysis.improvements.size() == 1);
    CHECK(analysis.improvements[0].site == site(1));
    CHECK_THAT(analysis.improvements[0].message, Contains("256 bytes of padding before the buffer at 0x10000"));
    CHECK(analysis.improvements[0].cycles == with_padding(256).cycles());
    CHECK(analyse(with_padding(256)).conflict_cycles == 0);
}

TEST_CASE("a buffer that clashes on several lines is moved once") {
    const VectorAnalysis analysis = analyse(loop_of([](Recording& code, uint64_t at) {
        const auto pair = [&](uint64_t offset) {
            const Value first = code.load(offset);
            return code.compute(Vadd, first, code.load(kOutput + offset));
        };
        const Value first = pair(2 * at);
        code.store(2 * kOutput + 256 + 2 * at, code.compute(Vadd, first, pair(2 * at + 512)));
    }));
    REQUIRE(analysis.improvements.size() == 1);
    CHECK_THAT(analysis.improvements[0].message, Contains("of padding before the buffer at 0x10"));
}

TEST_CASE("a long chain gets unrolled, but only as far as the registers go") {
    const auto [held, factor] = GENERATE(table<uint64_t, uint32_t>({{0, 4}, {10, 2}, {20, 1}}));
    const auto body = [count = held](Recording& code, uint64_t at) {
        std::vector<Value> values(count);
        for (Value& value : values) value = code.load(kOutput + at);
        Value sum = chain(code, Vadds, 100, code.load(at));
        for (const Value value : values) sum = code.compute(Vadd, sum, value);
        code.store(at, sum);
    };
    const VectorAnalysis analysis = analyse(loop_of(body));
    CHECK(analysis.live_vectors == held + 1);
    REQUIRE(analysis.improvements.size() == (factor > 1 ? 1 : 0));
    if (factor == 1) return;
    CHECK(analysis.improvements[0].kind == "dependency-chain");
    CHECK_THAT(analysis.improvements[0].message, Contains("#pragma unroll " + std::to_string(factor)));
    CHECK(analysis.improvements[0].cycles == loop_of(body, factor).cycles());
}

TEST_CASE("spills are counted, and blamed on the place where most values are live") {
    Recording code;
    code.pset();
    code.loop(8, [&](uint64_t) { hold_registers(code, 36); });
    const VectorAnalysis analysis = analyse(code);
    CHECK(analysis.limit == "register spills");
    CHECK(analysis.live_vectors == 36);
    CHECK(analysis.live_predicates == 1);
    CHECK(analysis.spills == 8 * 4 * 2);
    REQUIRE_FALSE(analysis.improvements.empty());
    CHECK(analysis.improvements[0].kind == "register-spill");
    CHECK(analysis.improvements[0].site == site(35));
    CHECK_THAT(analysis.improvements[0].message, Contains("36 vector registers"));
    CHECK(analysis.improvements[0].cycles == model::cycles_of(code.instructions, vector_settings()));
}

}  // namespace
}  // namespace davsim::test
