// Cross-core flags, and blocks that span several cores.
#include <catch2/catch.hpp>

#include "tests/model/bench.h"

using davsim::model::Cycles;
using davsim::model::FindingKind;
using davsim::model::LaunchReport;
using davsim::test::Bench;
using Ends = std::vector<Cycles>;
using enum davsim::isa::Pipe;

namespace {

// The cycle in which each core ended: a cluster's cube core, and then its vector cores.
Ends ends(const LaunchReport& result) {
    for (const auto& finding : result.findings) FAIL(finding.message);
    Ends cycles;
    for (const auto& core : result.cores) cycles.push_back(core.cycles);
    return cycles;
}

void nothing() {}

}  // namespace

TEST_CASE("mode 0 waits for every core of its own kind, and for no other") {
    Bench bench;
    const auto meet = [] {
        Bench::work(100 * Bench::block() + 10 * Bench::sub_block());
        Bench::signal(0, S, 3);
        Bench::await(0, S, 3);
    };
    CHECK(ends(bench.run_mixed(meet, nothing, 2)) == Ends{150, 0, 0, 150, 0, 0});
    CHECK(ends(bench.run_mixed(nothing, meet, 2)) == Ends{0, 160, 160, 0, 160, 160});
    CHECK(ends(bench.run(meet, 3)) == Ends{250, 250, 250});
}

TEST_CASE("mode 1 joins the two vector cores of a cluster") {
    Bench bench;
    const auto meet = [] {
        Bench::work(100 * Bench::block() + 10 * Bench::sub_block());
        Bench::signal(1, S, 3);
        Bench::await(1, S, 3);
    };
    CHECK(ends(bench.run_mixed(nothing, meet, 2)) == Ends{0, 60, 60, 0, 160, 160});
    CHECK(bench.run_mixed(meet, nothing).findings.at(0).kind == FindingKind::IllegalInstruction);
}

TEST_CASE("in mode 2 the cube core reaches both vector cores, and hears only from both") {
    Bench bench;
    const auto cube = [] {
        Bench::signal(2, S, 1);
        Bench::await(2, S, 2);
    };
    const auto vector = [] {
        Bench::await(2, S, 1);
        Bench::work(100 * Bench::sub_block());
        Bench::signal(2, S, 2);
    };
    CHECK(ends(bench.run_mixed(cube, vector)) == Ends{200, 50, 150});

    const auto one_twice = [] {
        for (uint64_t sets = 0; sets < 2 * Bench::sub_block(); ++sets) Bench::signal(2, S, 2);
    };
    CHECK(bench.run_mixed(cube, one_twice).findings.at(0).kind == FindingKind::Deadlock);
}

TEST_CASE("mode 4 reaches one peer, and has ids of its own") {
    Bench bench;
    const auto cube = [] {
        Bench::signal(4, S, 16 + 6);
        Bench::await(4, S, 16 + 8);
        Bench::signal(4, S, 6);
    };
    const auto vector = [] {
        Bench::await(4, S, 6);
        Bench::signal(4, S, 8);
    };
    CHECK(ends(bench.run_mixed(cube, vector)) == Ends{10, 15, 5});
    CHECK(bench.run_mixed([] { Bench::signal(2, S, 6); }, vector).findings.at(0).kind == FindingKind::Deadlock);
    CHECK(bench.run_mixed([] { Bench::signal(4, S, 32); }, nothing).findings.at(0).kind == FindingKind::FlagMisuse);
}

TEST_CASE("a cross-core wait holds only its own pipe") {
    Bench bench;
    const auto cube = [] {
        Bench::work(1000);
        Bench::signal(2, S, 0);
    };
    const auto load_after_waiting_on = [&](davsim::isa::Pipe pipe) {
        return ends(bench.run_mixed(cube, [&] {
            Bench::await(2, pipe, 0);
            bench.load(0, 320);
        }))[1];
    };
    CHECK(load_after_waiting_on(MTE3) == 1050);
    CHECK(load_after_waiting_on(MTE2) == 1050 + 110);
    CHECK(load_after_waiting_on(S) == 1050 + 110);
}

TEST_CASE("a cross-core set follows its pipe's work") {
    Bench bench;
    const auto vector = [&] {
        if (Bench::sub_block() == 1) return;
        bench.store(0, 320);
        Bench::signal(4, MTE3, 0);
    };
    CHECK(ends(bench.run_mixed([] { Bench::await(4, FIX, 0); }, vector))[0] == 110 + 1 + 5);
}

TEST_CASE("a cross-core counter holds 15, and not 16") {
    Bench bench;
    const auto findings_after = [&](int sets) {
        const auto cube = [&] {
            for (int set = 0; set < sets; ++set) Bench::signal(4, S, 0);
        };
        const auto vector = [&] {
            Bench::work(100);
            for (int set = 0; set < sets && Bench::sub_block() == 0; ++set) Bench::await(4, S, 0);
        };
        return bench.run_mixed(cube, vector).findings;
    };
    CHECK(findings_after(15).empty());
    CHECK(findings_after(16).at(0).kind == FindingKind::FlagMisuse);
}

TEST_CASE("a cluster takes its next block once all three cores are done") {
    Bench bench({"chip.clusters=1"});
    const auto result = bench.run_mixed([] { Bench::work(10); }, [] { Bench::work(100 * Bench::sub_block()); }, 2);
    CHECK(ends(result) == Ends{110, 100, 200});
    CHECK(result.cores[0].id.name() == "core0.cubecore0");
}

TEST_CASE("the whole chip runs at once") {
    Bench bench;
    const auto work = [] { Bench::work(10); };
    CHECK(ends(bench.run_mixed(work, work, 32)) == Ends(96, 10));
}

TEST_CASE("an instruction on a core that lacks its pipe is illegal") {
    Bench bench;
    const auto cause = [&](const std::function<void()>& cube, const std::function<void()>& vector) {
        const auto finding = bench.run_mixed(cube, vector).findings.at(0);
        CHECK(finding.kind == FindingKind::IllegalInstruction);
        return finding.message;
    };
    CHECK_THAT(cause([&] { bench.load(0, 32); }, nothing), Catch::Contains("needs a vector core's MTE2"));
    CHECK_THAT(cause(Bench::vector_function, nothing), Catch::Contains("needs a vector core's V"));
    CHECK_THAT(cause([] { Bench::read_ub(0); }, nothing), Catch::Contains("cannot reach UB"));
    CHECK_THAT(cause([] { Bench::set(V, MTE2); }, nothing), Catch::Contains("a cube core has no PIPE_V"));
    CHECK_THAT(cause(nothing, [] { Bench::await(4, FIX, 0); }), Catch::Contains("a vector core has no PIPE_FIX"));
}
