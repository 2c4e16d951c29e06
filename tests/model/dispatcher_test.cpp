// Several launches on one chip.
#include <catch2/catch.hpp>

#include "tests/model/bench.h"

namespace davsim::test {
namespace {

using enum isa::Pipe;
using model::FindingKind;

model::Launch working(uint32_t blocks, uint64_t cycles) {
    return {"work", blocks, [cycles] { Bench::work(cycles); }};
}

TEST_CASE("launches run side by side on the cores that are free, and share GM") {
    Bench bench({"gm.bytes_per_cycle=32"});
    const model::Launch copy{"copy", 1, [&] { bench.load(0, 3200); }};
    const auto reports = bench.run_together({copy, copy});
    CHECK(reports[0].cores.at(0).id.name() == "core0.veccore0");
    CHECK(reports[1].cores.at(0).id.name() == "core1.veccore0");
    CHECK(std::minmax(reports[0].cycles, reports[1].cycles) == std::minmax<model::Cycles>(200, 300));
    CHECK(reports[0].hbm_bytes == 3200);
    CHECK(reports[1].hbm_bytes == 3200);
}

TEST_CASE("a launch of cube cores and one of vector cores share their clusters") {
    Bench bench({"chip.clusters=1"});
    std::vector<char> order;
    const auto twice = [&](char name) {
        return [&order, name] {
            for (int round = 0; round < 2; ++round) {
                order.push_back(name);
                Bench::work(name == 'c' ? 10 : 15);
                Bench::barrier(All);
            }
        };
    };
    bench.run_together({{"cube", 1, nullptr, twice('c'), 0}, {"vector", 1, twice('v')}});
    CHECK(std::string(order.begin() + 2, order.end()) == "cv");
}

TEST_CASE("a launch that waits for cores counts its cycles from its start") {
    Bench bench({"chip.clusters=1", "gm.line_bytes=128", "gm.latency=1000", "l2.bytes=4096"});
    const model::Launch copy{"copy", 1, [&] { bench.load(0, 1024); }};
    for (const model::LaunchReport& report : bench.run_together({copy, copy, copy})) CHECK(report.cycles == 1132);
}

TEST_CASE("a launch grows onto the cores that another leaves") {
    Bench bench({"chip.clusters=2"});
    const auto reports = bench.run_together({working(2, 50), working(4, 100)});
    CHECK(reports[1].cores.size() == 4);
    CHECK(reports[1].cycles == 150);
}

TEST_CASE("a flag among all cores waits for the blocks that have yet to get one") {
    Bench bench({"chip.clusters=2"});
    const auto meet = [] {
        Bench::signal(0, S, 0);
        Bench::await(0, S, 0);
    };
    const auto reports = bench.run_together({working(2, 500), {"meet", 4, meet}});
    REQUIRE(reports[1].findings.empty());
    for (const model::CoreResult& core : reports[1].cores) CHECK(core.cycles == 550);
}

TEST_CASE("a fault or a deadlock ends only its own launch, and frees its cores") {
    Bench bench({"chip.clusters=2"});
    const model::Launch stuck{"stuck", 2, [] { Bench::wait(V, S); }};
    const model::Launch faulty{"faulty", 2, [&] { Bench::block() == 0 ? Bench::work(1'000'000) : bench.load(1, 32); }};
    const auto reports = bench.run_together({stuck, faulty, working(4, 100), stuck, working(4, 70)});
    CHECK(reports[0].findings.at(0).kind == FindingKind::Deadlock);
    CHECK(reports[1].findings.at(0).kind == FindingKind::Misaligned);
    CHECK(reports[1].cycles == 0);
    CHECK(reports[3].findings.at(0).kind == FindingKind::Deadlock);
    for (const size_t sound : {2, 4}) CHECK(reports[sound].findings.empty());
    CHECK(bench.cycles([] { Bench::work(7); }, 4) == 7);
}

TEST_CASE("a launch finds neither the bytes nor the counts of the one before") {
    Bench bench;
    bench.cycles([] {
        Bench::write_ub(0, std::byte{1});
        Bench::signal(0, S, 0);
    });
    std::byte left{};
    const auto report = bench.run([&] {
        left = Bench::read_ub(0);
        Bench::await(0, S, 0);
    });
    CHECK(left == std::byte{0xFF});
    CHECK(report.findings.at(0).kind == FindingKind::Deadlock);
}

TEST_CASE("davsim's own failure inside a launch is a finding, and the chip goes on") {
    Bench bench;
    const auto report = bench.run([] { throw std::logic_error("broken"); });
    CHECK(report.findings.at(0).kind == FindingKind::InternalError);
    CHECK(bench.cycles([] { Bench::work(7); }) == 7);
}

TEST_CASE("a chip refuses settings with more clusters than it was built with") {
    CHECK_THROWS_WITH(Bench({"chip.clusters=65"}).run([] {}), Catch::Contains("built with 64"));
}

}  // namespace
}  // namespace davsim::test
