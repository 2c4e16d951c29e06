// Blocks on cores, what cores share, and the scalar unit's own time.
#include <catch2/catch.hpp>
#include <set>

#include "tests/model/bench.h"

using davsim::isa::ScalarOp;
using davsim::model::Cycles;
using davsim::model::FindingKind;
using davsim::test::Bench;
using enum davsim::isa::Pipe;

TEST_CASE("blocks run side by side until the cores run out, and then take turns") {
    Bench bench({"chip.clusters=2", "launch.block_start_cycles=1000"});
    const auto copy = [&] { bench.load(0, 320); };
    CHECK(bench.cycles(copy, 4) == 1110);
    CHECK(bench.cycles(copy, 5) == 2 * 1110);

    std::multiset<uint64_t> seen;
    const auto result = bench.run([&] { seen.insert(Bench::block()); }, 6);
    CHECK(seen == std::multiset<uint64_t>{0, 1, 2, 3, 4, 5});
    REQUIRE(result.cores.size() == 4);
    CHECK(result.cores[3].id.name() == "core1.veccore1");
}

TEST_CASE("the core that is free first takes the next block") {
    Bench bench({"chip.clusters=1"});
    const auto result = bench.run([] { Bench::work(Bench::block() == 0 ? 100 : 10); }, 5);
    CHECK(result.cores[0].blocks == 1);
    CHECK(result.cores[1].blocks == 4);
    CHECK(result.cycles == 100);
}

TEST_CASE("cores share the bandwidth of GM") {
    Bench bench({"gm.bytes_per_cycle=64"});
    const auto copy = [&] { bench.load(0, 3200); };
    CHECK(bench.cycles(copy, 2) == 100 + 100);
    CHECK(bench.cycles(copy, 3) == 150 + 100);
}

TEST_CASE("a scalar load from GM misses once a line, and again after dcci") {
    Bench bench({"scalar.cache_miss_latency=400", "scalar.cache_hit_latency=4"});
    std::vector<Cycles> times;
    bench.cycles([&] {
        for (const uint64_t offset : {0, 63, 64}) {
            bench.read_gm(offset);
            times.push_back(Bench::clock());
        }
        Bench::issue(ScalarOp::InvalidateCache, {reinterpret_cast<uint64_t>(bench.gm()), 0});
        for (const uint64_t offset : {64, 0}) {
            bench.read_gm(offset);
            times.push_back(Bench::clock());
        }
    });
    CHECK(times == std::vector<Cycles>{400, 404, 804, 808, 1208});
}

TEST_CASE("a block may take exactly its limit of cycles, and not one more") {
    Bench bench({"limits.block_cycles=500"});
    CHECK(bench.cycles([] { Bench::work(500); }) == 500);
    const auto result = bench.run([] { Bench::work(501); });
    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings[0].kind == FindingKind::Runaway);
}

TEST_CASE("a deadlock names each stuck pipe, and counts the stuck cores") {
    Bench bench({"queue.mte3=1"});
    const auto result = bench.run(
        [&] {
            if (Bench::block() == 0) return;
            Bench::wait(V, MTE3, 2);
            bench.store(0, 32);
        },
        3);
    REQUIRE(result.findings.size() == 1);
    const auto& finding = result.findings[0];
    CHECK(finding.kind == FindingKind::Deadlock);
    CHECK_THAT(finding.message, Catch::EndsWith("2 cores are stuck"));
    REQUIRE(finding.sites.size() == 2);
    CHECK(finding.sites[0].core == "core0.veccore1");
    CHECK(finding.sites[0].pipe == "MTE3");
    CHECK_THAT(finding.sites[0].note, Catch::Contains("flag 2 from V"));
    CHECK(finding.sites[1].note == "waits for room in the queue of MTE3");
}

TEST_CASE("a launch that faults leaves nothing behind for the next") {
    Bench bench;
    const auto copy = [&] { bench.load(0, 320); };
    const Cycles before = bench.cycles(copy);
    CHECK(bench.run([&] { bench.load(1, 320); }, 8).findings.at(0).kind == FindingKind::Misaligned);
    CHECK(bench.cycles(copy) == before);
}
