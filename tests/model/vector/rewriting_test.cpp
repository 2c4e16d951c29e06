// A run of tensor calls, rewritten, takes the cycles of the register function that an author would write.
#include "model/vector/rewriting/rewriting.h"

#include <catch2/catch.hpp>

#include "tests/model/vector/recording.h"

namespace davsim::test {
namespace {

constexpr uint64_t kTemporary = 2 * kOutput;
constexpr uint32_t kRegisters = 32;

// With `shift`, each register comes from so many further on.
Recording tensor_call(VectorOp op, uint64_t to, uint64_t from, uint64_t shift = 0) {
    Recording code;
    code.loop(kRegisters, [&](uint64_t at) {
        code.plt(uint64_t{kRegisters} * 64 - at / 4);
        code.store(to + at, code.compute(op, code.load(from + at + shift * isa::kRegisterBytes)));
    });
    return code;
}

model::RegisterFunction rewritten(const std::vector<Recording>& run, bool keeps_temporary = false) {
    std::vector<model::TensorCall> calls;
    calls.reserve(run.size());
    for (const Recording& each : run) calls.push_back({{each.instructions}});
    const auto is_read_later = [&](uint64_t address, uint64_t) { return address < kTemporary || keeps_temporary; };
    return model::as_register_function(calls, is_read_later, vector_settings());
}

TEST_CASE("rewritten calls store a temporary only if something reads it later") {
    const bool is_read = GENERATE(false, true);
    Recording by_hand;
    by_hand.pset();
    by_hand.loop(kRegisters, [&](uint64_t at) {
        const Value first = by_hand.compute(VectorOp::Vadds, by_hand.load(at));
        if (is_read) by_hand.store(kTemporary + at, first);
        by_hand.store(kOutput + at, by_hand.compute(VectorOp::Vabs, first));
    });
    const model::RegisterFunction function = rewritten(
        {tensor_call(VectorOp::Vadds, kTemporary, 0), tensor_call(VectorOp::Vabs, kOutput, kTemporary)}, is_read);
    CHECK(function.cycles == by_hand.cycles());
    CHECK(function.loops == 1);
    CHECK_FALSE(function.has_barriers);
}

TEST_CASE("a rewritten call that reads another iteration's value gets a loop of its own") {
    const model::RegisterFunction function =
        rewritten({tensor_call(VectorOp::Vexp, kTemporary, 0), tensor_call(VectorOp::Vabs, kOutput, kTemporary, 1)});
    CHECK(function.loops == 2);
    CHECK(function.has_barriers != function.computes_again);
}

TEST_CASE("a rewritten call with gaps in its accesses stays as it is, behind a barrier") {
    Recording gapped;
    gapped.pset();
    gapped.loop(4,
                [&](uint64_t at) { gapped.store(kOutput + at, gapped.strided(VectorOp::Vsldb, kTemporary + at, 3)); });
    const model::RegisterFunction function = rewritten({tensor_call(VectorOp::Vadds, kTemporary, 0), gapped});
    CHECK(function.loops == 2);
    CHECK(function.has_barriers);
}

TEST_CASE("a rewritten call with repeats keeps its barriers only if one repeat reads another's store") {
    const bool accumulates = GENERATE(false, true);
    Recording repeats;
    repeats.pset();
    repeats.loop(kRegisters, [&](uint64_t at) {
        const uint64_t to = accumulates ? kOutput : kOutput + at;
        repeats.mem_bar(isa::kVectorStore, isa::kVectorLoad);
        const Value sum = repeats.compute(VectorOp::Vadd, repeats.strided(VectorOp::Vsldb, to, 1),
                                          repeats.strided(VectorOp::Vsldb, kTemporary + at, 1));
        repeats.strided(VectorOp::Vsstb, to, 1, sum);
    });
    const model::RegisterFunction function = rewritten({tensor_call(VectorOp::Vadds, kTemporary, 0), repeats});
    CHECK(function.loops == (accumulates ? 2 : 1));
    CHECK((function.cycles > repeats.cycles()) == accumulates);
}

}  // namespace
}  // namespace davsim::test
