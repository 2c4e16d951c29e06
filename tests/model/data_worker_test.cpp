// Launches that are large enough for the second thread must not show that it exists.
#include <catch2/catch.hpp>

#include "tests/model/bench.h"

using davsim::model::FindingKind;

namespace davsim::test {
namespace {

using isa::Pipe;

TEST_CASE("scalar code and the host see all that the pipes have done, with or without the second thread") {
    Bench bench({GENERATE("run.second_thread=true", "run.second_thread=false")});
    bench.checks.race = GENERATE(false, true);
    constexpr uint64_t kBlocks = 4, kRounds = 500, kTile = 32 << 10, kShare = 2 * kTile;
    const auto start = [](uint64_t at) { return static_cast<std::byte>(at * 7 + at / 251); };
    for (uint64_t at = 0; at < kBlocks * kShare; ++at) bench.gm()[at] = start(at);

    // Each round moves a block's bytes down by 32, through UB and a register.
    uint64_t wrong_reads = 0;
    const auto program = [&] {
        const uint64_t first = Bench::block() * kShare;
        for (uint64_t round = 1; round <= kRounds; ++round) {
            bench.load(0, kTile, first + 32);
            Bench::set(Pipe::MTE2, Pipe::V);
            Bench::wait(Pipe::MTE2, Pipe::V);
            Bench::vector_copy(kTile, 0, 256);
            Bench::barrier(Pipe::All);
            if (round % 200 == 0) wrong_reads += Bench::read_ub(kTile) != start(first + 32 * round) ? 1 : 0;
            bench.store(0, kTile, first);
            Bench::set(Pipe::MTE3, Pipe::MTE2);
            Bench::wait(Pipe::MTE3, Pipe::MTE2);
        }
    };
    bench.cycles(program, kBlocks);
    CHECK(wrong_reads == 0);
    for (uint64_t first = 0; first < kBlocks * kShare; first += kShare)
        CHECK(bench.gm()[first + 5] == start(first + 32 * kRounds + 5));
}

TEST_CASE("a function that ran well before still faults at once when its data takes it out of UB") {
    Bench bench;
    std::fill_n(bench.gm(), 256, std::byte{0});
    std::fill_n(bench.gm() + 256, 256, std::byte{0x7F});
    uint64_t rounds = 0;
    const model::LaunchReport result = bench.run([&] {
        for (; rounds < 3; ++rounds) {
            bench.load(0, 256, rounds == 1 ? 256 : 0);
            Bench::set(Pipe::MTE2, Pipe::V);
            Bench::wait(Pipe::MTE2, Pipe::V);
            Bench::gather(256, 0);
            Bench::barrier(Pipe::All);
        }
    });
    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings[0].kind == FindingKind::OutOfBounds);
    CHECK(rounds == 1);
}

}  // namespace
}  // namespace davsim::test
