// Which functions are known, before any call, to be safe to run on another thread.
#include "model/vector/recording/rehearsal.h"

#include <catch2/catch.hpp>

#include "model/vector/recording/vector_functions.h"
#include "tests/model/vector/recording.h"

namespace davsim::test {
namespace {

TEST_CASE("a function never faults if all its accesses are aligned and inside UB, whatever their masks") {
    constexpr uint64_t kUbBytes = 4096;
    const model::VectorSettings settings = vector_settings();
    const auto never_faults_with = [&](isa::VectorInstruction access) {
        Recording code;
        code.plt(0);
        code.store(256, code.load(0));
        code.add(access);
        const size_t count = code.instructions.size();
        model::VectorFunctions functions(settings, false);
        return model::never_faults(
            *functions.prepare({nullptr, count, code.instructions, std::vector<const isa::Site*>(count)}), kUbBytes);
    };
    using enum VectorOp;
    CHECK(never_faults_with({.op = Vlds, .address = kUbBytes - 256}));
    CHECK(!never_faults_with({.op = Vlds, .address = kUbBytes - 224}));
    CHECK(!never_faults_with({.op = Vlds, .address = 16}));
    CHECK(!never_faults_with({.op = Vsts, .address = kUbBytes - 224}));
    CHECK(never_faults_with({.op = Vsstb, .type = Type::F16, .scalar = 18}));
    CHECK(!never_faults_with({.op = Vsstb, .type = Type::F16, .scalar = 19}));
    CHECK(!never_faults_with({.op = Vsstb, .type = Type::F16, .scalar = uint64_t{1} << 59}));
    CHECK(never_faults_with({.op = Vstus, .scalar = 256, .address = 3}));
    CHECK(!never_faults_with({.op = Vstus, .scalar = 257, .address = 3}));
    CHECK(!never_faults_with({.op = Vgather2, .type = Type::F32, .source_type = Type::F32}));
}

}  // namespace
}  // namespace davsim::test
