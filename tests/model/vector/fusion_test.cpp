// What the vendor's compiler makes of adjacent vector functions.
#include <catch2/catch.hpp>

#include "model/vector/compiler/fusing.h"
#include "model/vector/recording/vector_functions.h"
#include "tests/model/vector/recording.h"

namespace davsim::test {
namespace {

using enum VectorOp;
using model::Fusion;

constexpr uint64_t kThird = 2 * kOutput;

// As a library's call on `count` floats is.
Recording call(VectorOp op, uint64_t to, uint64_t from, uint64_t count = 64 * 64) {
    Recording code;
    code.loop((count + 63) / 64, [&](uint64_t at) {
        code.plt(count - at / 4);
        code.store(to + at, code.compute(op, code.load(from + at)));
    });
    return code;
}

int64_t count_of(VectorOp op, const std::vector<isa::VectorInstruction>& code) {
    return std::ranges::count(code, op, &isa::VectorInstruction::op);
}

auto fused(const Recording& first, const Recording& second) {
    return model::with_loops_fused(first.instructions, second.instructions);
}

std::vector<model::VectorShare> shares_of(const std::vector<Recording>& row) {
    const model::VectorSettings settings = vector_settings();
    model::VectorFunctions functions(settings, true);
    model::FusedFunctions::Tail tail;
    std::vector<model::VectorShare> shares;
    for (const Recording& code : row) {
        const size_t count = code.instructions.size();
        const auto function =
            functions.prepare({nullptr, count, code.instructions, std::vector<const isa::Site*>(count)});
        shares.push_back(tail.function ? functions.fuse(tail, function) : model::VectorShare::of(*function));
        if (!tail.function) tail = {function};
    }
    return shares;
}

TEST_CASE("a fused loop passes values in registers, and keeps only the last store to each place") {
    const auto in_place = fused(call(Vadds, kOutput, 0), call(Vmuls, kOutput, kOutput)).value();
    for (const VectorOp op : {Plt, Vlds, Vadds, Vmuls, Vsts, LoopNext}) CHECK(count_of(op, in_place) == 64);

    // Later code may read what the first one stored.
    const auto onward = fused(call(Vadds, kOutput, 0), call(Vmuls, kThird, kOutput)).value();
    CHECK(count_of(Vlds, onward) == 64);
    CHECK(count_of(Vsts, onward) == 2 * 64);

    CHECK(count_of(Vlds, fused(call(Vadds, kOutput, 0), call(Vmuls, kThird, 0)).value()) == 64);
}

TEST_CASE("loops stay apart if their lengths differ, or an iteration touches what another stores") {
    const Recording first = call(Vadds, kOutput, 0);
    CHECK_FALSE(fused(first, call(Vmuls, kThird, kOutput, 63 * 64)));
    CHECK_FALSE(fused(first, call(Vmuls, kThird, kOutput + 256)));
    CHECK_FALSE(fused(first, call(Vmuls, kThird, kOutput + 32)));
    CHECK_FALSE(fused(first, call(Vmuls, 256, kThird)));

    Recording fenced = call(Vmuls, kThird, kOutput);
    fenced.mem_bar(isa::kVectorStore, isa::kVectorLoad);
    CHECK_FALSE(fused(first, fenced));
}

TEST_CASE("lanes past the count do not tie a loop to the buffer that follows") {
    CHECK(fused(call(Vadds, 4000, 0, 1000), call(Vmuls, 8000, 4000, 1000)));
}

TEST_CASE("the calls of a row add up to the function that one would write by hand") {
    Recording whole;
    whole.loop(64, [&](uint64_t at) {
        whole.plt(64 * 64 - at / 4);
        whole.store(kOutput + at, whole.compute(Vexp, whole.compute(Vmuls, whole.compute(Vadds, whole.load(at)))));
    });
    const auto shares =
        shares_of({call(Vadds, kOutput, 0), call(Vmuls, kOutput, kOutput), call(Vexp, kOutput, kOutput)});
    CHECK(shares[0].cycles + shares[1].cycles + shares[2].cycles == whole.cycles());
    for (const model::VectorShare& share : {shares[1], shares[2]}) {
        CHECK(share.fusion == Fusion::Loops);
        CHECK(share.instructions == 64);
        CHECK(share.accesses == 0);
    }
}

TEST_CASE("functions whose loops stay apart share one start-up, with a barrier if one needs the other") {
    const Recording first = call(Vadds, kOutput, 0), second = call(Vmuls, kThird, kOutput, 32 * 64);
    const model::VectorShare dependent = shares_of({first, second})[1];
    const model::VectorShare independent = shares_of({first, call(Vmuls, kThird, 0, 32 * 64)})[1];
    CHECK(dependent.fusion == Fusion::Functions);
    CHECK(dependent.cycles < second.cycles());
    CHECK(independent.cycles < dependent.cycles);
}

TEST_CASE("loops that would spill together stay apart") {
    const auto with_constants = [](uint64_t to, uint64_t from) {
        Recording code;
        std::vector<Value> constants(20);
        for (size_t at = 0; at < constants.size(); ++at)
            constants[at] = code.add({.op = Vbr, .type = Type::F32, .scalar = to + at});
        code.loop(16, [&](uint64_t at) {
            Value value = code.load(from + at);
            for (const Value constant : constants) value = code.compute(Vadd, value, constant);
            code.store(to + at, value);
        });
        return code;
    };
    CHECK(shares_of({with_constants(kOutput, 0), with_constants(kThird, kOutput)})[1].fusion != Fusion::Loops);
}

TEST_CASE("a software loop and a strided access are not fused, and the row starts again after them") {
    Recording odd = call(Vmuls, kOutput, kOutput);
    if (GENERATE(true, false)) {
        odd.instructions.front().scalar = 1;
    } else {
        odd.strided(Vsldb, 0, 1);
    }
    const Recording plain = call(Vadds, kOutput, kOutput);
    const auto shares = shares_of({plain, odd, plain, plain});
    CHECK(shares[1].fusion == Fusion::None);
    CHECK(shares[1].cycles == odd.cycles());
    CHECK(shares[2].fusion == Fusion::None);
    CHECK(shares[3].fusion == Fusion::Loops);
}

}  // namespace
}  // namespace davsim::test
