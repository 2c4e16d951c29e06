// A program that has run often is streamlined, and must leave in UB what its instructions do one by one.
#include "isa/vector/streamlining.h"

#include <catch2/catch.hpp>
#include <cstring>
#include <random>

#include "tests/isa/function.h"

namespace davsim::isa::test {
namespace {

using Ub = std::array<Register, 6>;

std::span<std::byte> bytes_in(Ub& ub) { return std::as_writable_bytes(std::span(ub)); }

// UB is so small that most accesses meet.
std::vector<VectorInstruction> crowded_function(std::mt19937& random) {
    Function f;
    const auto lately = [&](const std::vector<Value>& values) {
        return values[values.size() - 1 - random() % std::min<size_t>(values.size(), 3)];
    };
    const auto address = [&] { return random() % 4 == 0 ? random() % 40 * 32 : random() % 6 * 256; };
    std::vector<Value> vectors = {f.add({.op = VectorOp::Vbr, .type = Type::U32, .scalar = 3})}, masks = {f.all()};
    for (int count = 0; count < 24; ++count) {
        const Value a = lately(vectors), b = lately(vectors), mask = lately(masks);
        const Type type = random() % 4 == 0 ? Type::U16 : Type::U32;
        const auto whole = variant(type == Type::U16 ? StoreDistribution::NormalB16 : StoreDistribution::NormalB32);
        switch (random() % 9) {
            case 0: masks.push_back(f.first(type, 60 + random() % 3 * 40)); break;
            case 1: vectors.push_back(f.add({.op = VectorOp::Vbr, .type = type, .scalar = random() % 2})); break;
            case 2:
            case 3: vectors.push_back(f.add({.op = VectorOp::Vlds, .type = type, .address = address()})); break;
            case 4:
                vectors.push_back(f.add({.op = VectorOp::Vadd,
                                         .type = type,
                                         .merging = true,
                                         .a = a,
                                         .b = b,
                                         .c = lately(vectors),
                                         .mask = mask}));
                break;
            case 5: vectors.push_back(f.add({.op = VectorOp::Vintlv, .type = type, .a = a, .b = b})); break;
            case 6: f.add({.op = VectorOp::ScalarStore, .type = type, .scalar = 77, .address = address()}); break;
            default:
                f.add({.op = VectorOp::Vsts,
                       .type = type,
                       .variant = whole,
                       .a = vectors.back(),
                       .mask = mask,
                       .address = address()});
        }
    }
    return f.code;
}

TEST_CASE("a function gives the same bytes however often it has run") {
    std::mt19937 random(1);
    for (int trial = 0; trial < 500; ++trial) {
        const VectorProgram program(crowded_function(random));
        Ub start;
        std::ranges::generate(bytes_in(start), [&] { return static_cast<std::byte>(random()); });
        Ub expected = start, got;
        VectorInterpreter interpreter;
        for (const VectorInstruction& each : program.instructions()) interpreter.step(each, bytes_in(expected), {});

        RegisterFile file;
        for (int run = 0; run < 12; ++run) program.run(bytes_in(got = start), {}, file);
        INFO("trial " << trial);
        REQUIRE(std::ranges::equal(bytes_in(got), bytes_in(expected)));
    }
}

TEST_CASE("of a loop that loads, adds and stores, only one mask and the additions are left") {
    Function f;
    std::vector<VectorStep> steps;
    const auto add = [&](const VectorInstruction& each) {
        const Value result = f.add(each);
        steps.push_back({semantics_of(each), producer_of(result), {result, 0, each.a, each.b, 0, each.mask}});
        return result;
    };
    for (uint64_t at = 0; at < 512; at += 256) {
        const Value mask = add({.op = VectorOp::Plt, .type = Type::U32, .scalar = 128 - at / 4});
        const Value x = add({.op = VectorOp::Vlds, .type = Type::F32, .address = at});
        const Value sum = add({.op = VectorOp::Vadd, .type = Type::F32, .a = x, .b = x, .mask = mask});
        add({.op = VectorOp::Vsts,
             .type = Type::F32,
             .variant = variant(StoreDistribution::NormalB32),
             .a = sum,
             .mask = mask,
             .address = 512 + at});
    }
    streamline(f.code, 1024, steps);
    REQUIRE(steps.size() == 3);
    CHECK(steps[2].slots.a == (kInUb | 256));
    CHECK(steps[2].slots.result == (kInUb | 768));
}

}  // namespace
}  // namespace davsim::isa::test
