// Forwarding and the rules of the execution units. An exact gap shows both that an instruction did not issue in the
// cycle before and that it did in the cycle due.
#include <catch2/catch.hpp>

#include "tests/model/vector/recording.h"

namespace davsim::test {
namespace {

using enum VectorOp;

constexpr auto kOneUnit = "vector.units.count=1";

TEST_CASE("a consumer issues when its operand can be forwarded") {
    const auto [producer, consumer, cycles] = GENERATE(table<VectorOp, VectorOp, int>({
        {Vadd, Vadd, 3},
        {Vmul, Vadd, 4},
        {Vmax, Vadd, 2},
        {Vabs, Vadd, 2},  // 5 - 4, raised to the least forwarding time
        {Vadd, Vexp, 4},
        {Vexp, Vadd, 13},
        {Vexp, Vexp, 13},
        {Vcadd, Vadd, 19},
    }));
    Recording code;
    const Value first = code.compute(producer);
    CHECK(code.gap(first, code.compute(consumer, first)) == cycles);
}

TEST_CASE("results of loads and operands of stores have their own forwarding") {
    Recording code;
    const Value loaded = code.load(0);
    const Value sum = code.compute(Vadd, loaded);
    const Value stored = code.store(kOutput, sum);
    CHECK(code.gap(loaded, sum) == 6);
    CHECK(code.gap(sum, stored) == 5);
}

TEST_CASE("a mask is usable two cycles after pset, in any sub-unit") {
    Recording code;
    const Value mask = code.pset();
    CHECK(code.gap(mask, code.compute(GENERATE(Vadd, Vexp))) == 2);
}

TEST_CASE("an instruction waits for the latest of its operands") {
    Recording code;
    const Value slow = code.compute(Vexp);
    const Value fast = code.compute(Vadd);
    const Value merged = code.add({.op = Vadd, .type = Type::F32, .merging = true, .a = fast, .b = fast, .c = slow});
    CHECK(code.gap(slow, merged) == 13);
}

TEST_CASE("a consumer that is dispatched late waits only for what is left of the forwarding time") {
    const int fillers = GENERATE(11, 12, 13);
    Recording code;
    const Value slow = code.compute(Vexp);
    for (int filler = 0; filler < fillers; ++filler) code.compute(Vmax);
    const Value consumer = code.compute(Vadd, slow);
    CHECK(code.gap(slow, consumer, {"vector.dispatch.width=1"}) == std::max(13, fillers + 1));
}

TEST_CASE("an independent instruction overtakes one that waits") {
    Recording code;
    const Value slow = code.compute(Vexp);
    code.compute(Vadd, slow);
    CHECK(code.gap(slow, code.compute(Vadd)) == 0);
}

TEST_CASE("two units each take one instruction per interval") {
    const auto [op, type, interval] = GENERATE(table<VectorOp, Type, int>(
        {{Vadd, Type::F32, 1}, {Vadd, Type::S32, 2}, {Vexp, Type::F32, 4}, {Vexp, Type::F16, 8}}));
    Recording code;
    const Value first = code.compute(op, kUnwritten, kUnwritten, type);
    for (int later = 1; later < 6; ++later) {
        CHECK(code.gap(first, code.compute(op, kUnwritten, kUnwritten, type)) == later / 2 * interval);
    }
}

TEST_CASE("reductions and shuffles run on one unit only") {
    const auto [op, interval] = GENERATE(table<VectorOp, int>({{Vcmax, 1}, {Vdup, 1}, {Vintlv, 2}}));
    Recording code;
    const Value beside = code.compute(Vadd);
    const Value first = code.compute(op);
    const Value second = code.compute(op);
    CHECK(code.gap(beside, first) == 0);
    CHECK(code.gap(first, second) == interval);
}

TEST_CASE("a busy sub-unit holds up no other") {
    Recording code;
    const Value first = code.compute(Vexp);
    const Value same_sub_unit = code.compute(Vsqrt);
    const Value other_sub_unit = code.compute(Vadd);
    CHECK(code.gap(first, same_sub_unit, {kOneUnit}) == 4);
    CHECK(code.gap(first, other_sub_unit, {kOneUnit}) == 2);
    // Unless the unit's queue has no room for it.
    CHECK(code.gap(first, other_sub_unit, {kOneUnit, "vector.units.queue=1"}) == 5);
}

TEST_CASE("a unit writes back one vector and one predicate a cycle") {
    const auto [first_op, second_op, cycles] = GENERATE(table<VectorOp, VectorOp, int>({
        {Vmul, Vadd, 2},  // latencies 8 and 7 would end together
        {Vadd, Vmul, 1},
        {Vmul, Vmax, 1},
        {Vadd, Vmax, 2},
        {Vadd, Vcmp, 1},  // these do end together, on different ports
        {Pand, Vcmp, 2},
    }));
    Recording code;
    const Value first = code.compute(first_op);
    CHECK(code.gap(first, code.compute(second_op), {kOneUnit}) == cycles);
}

TEST_CASE("two results take two write-back cycles") {
    Recording code;
    const Value pair = code.compute(Vintlv);
    const Value next = code.compute(Vmul);
    CHECK(code.gap(pair, next, {kOneUnit, "vector.class.float_multiply.latency=11"}) == 2);
    CHECK(code.gap(pair, next, {kOneUnit, "vector.class.float_multiply.latency=12"}) == 1);
}

TEST_CASE("a unit has a limit on instructions in flight") {
    Recording code;
    const Value first = code.compute(Vcadd);
    code.compute(Vcadd);
    const Value third = code.compute(Vcadd);
    CHECK(code.gap(first, third, {"vector.units.in_flight=3"}) == 2);
    CHECK(code.gap(first, third, {"vector.units.in_flight=2"}) == 22);
}

}  // namespace
}  // namespace davsim::test
