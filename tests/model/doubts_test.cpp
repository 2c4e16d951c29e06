// Which launches are marked as those whose cycles are least sure.
#include <catch2/catch.hpp>

#include "tests/model/bench.h"

namespace davsim::test {
namespace {

using model::Doubt;
using Doubted = std::vector<Doubt>;

TEST_CASE("large copies raise no doubt unless the launch is short, and small ones do") {
    Bench bench;
    const auto doubts = [&](int copies, uint64_t bytes) {
        const auto program = [&] {
            for (int copy = 0; copy < copies; ++copy) bench.load(0, bytes);
        };
        return bench.run(program).doubts;
    };
    CHECK(doubts(20, 32768).empty());
    CHECK(doubts(2, 32768) == Doubted{Doubt::ShortLaunch});
    CHECK(doubts(2000, 256) == Doubted{Doubt::SmallCopies});
}

TEST_CASE("scalar code raises a doubt only where it takes most of the time") {
    const uint64_t operations = GENERATE(2000, 20000);
    Bench bench;
    const auto program = [&] {
        for (int copy = 0; copy < 20; ++copy) bench.load(0, 32768);
        Bench::work(operations);
    };
    CHECK(bench.run(program).doubts == (operations == 2000 ? Doubted{} : Doubted{Doubt::ScalarCode}));
}

TEST_CASE("cube and vector cores raise a doubt where they wait for each other, and not where one is always busy") {
    const bool waits = GENERATE(false, true);
    Bench bench({"sync.cross_core_latency=20000"});
    const auto cube = [&] {
        if (waits) Bench::signal(2, isa::Pipe::S, 0);
    };
    const auto vector = [&] {
        if (waits) Bench::await(2, isa::Pipe::S, 0);
        for (int copy = 0; copy < 20; ++copy) bench.load(0, 32768);
    };
    CHECK(bench.run_mixed(cube, vector).doubts == (waits ? Doubted{Doubt::HandOvers} : Doubted{}));
}

}  // namespace
}  // namespace davsim::test
