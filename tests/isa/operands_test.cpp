// What all decoders do alike with their operands.
#include <catch2/catch.hpp>

#include "tests/isa/core.h"

namespace davsim::isa::test {
namespace {

using enum ScalarOp;

constexpr uint64_t kBypass = uint64_t{4} << 60, kOtherHints = uint64_t{11} << 60;

Values fixpipe() { return {0, 0, 16, 16, 256, 16, code(Type::F32), code(Type::F32), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}; }

TEST_CASE("every instruction that reaches GM takes the hint to L2 from its GM address") {
    struct Case {
        ScalarOp op;
        size_t gm;  // its place among the operands
        Values operands;
    };
    const Case cases[] = {
        {CopyGmToUb, 1, {0, 0, 1, 32, 0, 0, 1, 0, 0, 0}},
        {CopyGmToL1, 1, {0, 0, 1, 32, 0, 0, 1, 0, 0, 0}},
        {CopyUbToGm, 1, {0, 0, 1, 32, 0, 0}},
        {CopyNd, 1, {0, 0, 32, 1, 1, 1, 1, 0, 0, 0, 1}},
        {CopyBlocksGmToL1, 1, {0, 0, 1, 1, 1, 1, 0}},
        {CopyBlocksGmToL1, 1, {0, 0, 1, 1, 1, 1, 2}},
        {CopyNdToNz, 1, {0, 0, 16, 16, 32, 0, 2, 0}},
        {CopyDnToNz, 1, {0, 0, 16, 16, 32, 0, 2, 0}},
        {LoadFractalsToL1, 1, {0, 0, 0, 0, 1, 1, 1, 0}},
        {FixpipeToGm, 0, fixpipe()},
    };
    const Core core;
    for (const auto& [op, gm, operands] : cases) {
        INFO("ScalarOp " << static_cast<int>(op));
        CHECK(core.decode(op, with(operands, gm, kBypass))->bypasses_l2);
        CHECK_FALSE(core.decode(op, with(operands, gm, kOtherHints))->bypasses_l2);
    }
}

TEST_CASE("an instruction with fewer words than its struct is refused") {
    const Core core;
    Values operands = fixpipe();
    CHECK(core.fault(FixpipeToGm, operands) == "accepted");
    operands.pop_back();
    CHECK(core.fault(FixpipeToGm, operands) == "illegal: the Fixpipe has too few operands");
}

}  // namespace
}  // namespace davsim::isa::test
