// The profiler accounts for every cycle, and changes none.
#include <catch2/catch.hpp>
#include <numeric>

#include "tests/model/random_program.h"

using namespace davsim;
using enum isa::Pipe;
using model::Cycles;
using test::Bench;

namespace {

using Parts = std::map<std::string, Cycles>;

Cycles sum_of(const Parts& parts) {
    return std::accumulate(parts.begin(), parts.end(), Cycles{0},
                           [](Cycles sum, auto& part) { return sum + part.second; });
}

// By "PIPE cause".
Parts critical_path(const model::LaunchResult& result) {
    Parts parts;
    for (const model::InstructionProfile& instruction : result.profile->instructions) {
        for (const auto& [cause, cycles] : instruction.critical_cycles) parts[instruction.pipe + " " + cause] += cycles;
    }
    return parts;
}

const model::LaneProfile& lane(const model::LaunchResult& result, const std::string& pipe) {
    return *std::ranges::find(result.profile->lanes, pipe, &model::LaneProfile::pipe);
}

void check_sums(const model::LaunchResult& result) {
    CHECK(sum_of(critical_path(result)) == result.cycles);
    for (const model::LaneProfile& each : result.profile->lanes) {
        const auto& pipes = std::ranges::find(result.cores, each.core, &model::CoreResult::name)->pipes;
        const Cycles busy = std::ranges::find(pipes, each.pipe, &model::PipeResult::name)->busy_cycles;
        model::Totals totals;
        for (const auto& [instruction, own] : each.instructions) totals += own;
        CHECK(totals.cycles == busy);
        CHECK(std::accumulate(each.occupancy.begin(), each.occupancy.end(), Cycles{0}) == busy);
        CHECK(busy + sum_of(each.stalls) == result.cycles);
    }
}

}  // namespace

TEST_CASE("the critical path follows a flag, and leaves out work that is hidden") {
    Bench bench({"launch.block_start_cycles=7"});
    bench.profiles = true;
    const model::LaunchResult result = bench.run([&] {
        bench.store(0x1000, 64, 0x1000);
        Bench::work(3);
        bench.load(0, 3200);
        Bench::set(MTE2, MTE3);
        Bench::wait(MTE2, MTE3);
        bench.store(0, 320, 0x2000);
    });
    CHECK(critical_path(result) == Parts{{"S launch", 7},
                                         {"S scalar", 3},
                                         {"MTE2 work", 100},
                                         {"MTE2 latency", 100},
                                         {"MTE2 synchronisation", 1},
                                         {"MTE3 work", 10},
                                         {"MTE3 latency", 100}});
    CHECK(lane(result, "MTE3").stalls == Parts{{"empty queue", 7}, {"MTE2", 102}});
    CHECK(lane(result, "MTE2").stalls == Parts{{"empty queue", 10}, {"finished", 111}});
    REQUIRE(result.profile->arrows.size() == 1);
    CHECK(result.profile->arrows[0].to == 211);
    CHECK(result.profile->roofline.gm_bytes == 3584);
}

TEST_CASE("the critical path crosses cores, and shows the fight for GM") {
    Bench bench({"gm.bytes_per_cycle=32"});
    bench.profiles = true;
    const model::LaunchResult result = bench.run_mixed(
        [] {
            Bench::await(2, S, 0);
            Bench::work(9);
        },
        [&] {
            bench.load(0, 3200);
            Bench::signal(2, MTE2, 0);
        });
    CHECK(critical_path(result) == Parts{{"MTE2 work", 100},
                                         {"MTE2 bandwidth", 100},
                                         {"MTE2 latency", 100},
                                         {"MTE2 synchronisation", 1},
                                         {"S synchronisation", 50},
                                         {"S scalar", 9}});
    CHECK(lane(result, "S").stalls == Parts{{"other core", 351}});
}

TEST_CASE("on random programs every pipe's time, and the critical path, add up to the launch") {
    std::mt19937 random(GENERATE(range(0, 10)));
    const test::RandomProgram program(random, 200);
    Bench bench(
        {"queue.mte2=2", "scalar.issue_cycles=2", "launch.block_start_cycles=30", "limits.advice_instructions=0"});
    const Cycles unprofiled = program.run(bench).cycles;
    bench.profiles = true;
    const model::LaunchResult result = program.run(bench);
    CHECK(result.cycles == unprofiled);
    check_sums(result);
}

TEST_CASE("a long launch keeps exact totals, and says what it has left out") {
    constexpr uint64_t kTurns = 6000;
    Bench bench({"chip.clusters=1", "limits.advice_instructions=1000"});
    bench.profiles = true;
    const model::LaunchResult result = bench.run_mixed([] { Bench::work(5); },
                                                       [&] {
                                                           for (uint64_t turn = 0; turn < kTurns / 2; ++turn) {
                                                               bench.load(0, 32);
                                                               Bench::set(MTE2, S);
                                                               Bench::wait(MTE2, S);
                                                           }
                                                       },
                                                       2);
    check_sums(result);
    CHECK(critical_path(result).at("MTE2 latency") == kTurns * 100);
    CHECK(result.profile->roofline.gm_bytes == 2 * kTurns * 32);
    CHECK(result.profile->lanes.back().spans_end.has_value());
    REQUIRE(result.profile->left_out.size() == 2);
    CHECK_THAT(result.profile->left_out[1], Catch::Contains("limits.advice_instructions"));
}
