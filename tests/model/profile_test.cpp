// The profiler accounts for every cycle, and changes none.
#include <catch2/catch.hpp>
#include <numeric>

#include "model/observers/profile/cause_chain.h"
#include "runtime/host/journal/profiling.h"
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
Parts critical_path(const model::LaunchReport& result) {
    Parts parts;
    for (const model::InstructionProfile& instruction : result.profile->instructions) {
        for (const auto& [cause, cycles] : instruction.critical_cycles)
            parts[fmt::format("{} {}", model::name_of(instruction.pipe), name_of(cause))] += cycles;
    }
    return parts;
}

Parts stalls_of(const model::PipeProfile& pipe) {
    Parts parts;
    for (const auto& [cause, cycles] : pipe.stalls) parts.emplace(model::name_of(cause), cycles);
    return parts;
}

// On the first core.
Parts stalls_of(const model::LaunchReport& result, isa::Pipe pipe) {
    return stalls_of(
        *std::ranges::find(result.profile->pipes, model::PipeId{result.cores[0].id, pipe}, &model::PipeProfile::id));
}

void check_sums(const model::LaunchReport& result) {
    CHECK(sum_of(critical_path(result)) == result.cycles);
    for (const model::PipeProfile& each : result.profile->pipes) {
        const auto& pipes = std::ranges::find(result.cores, each.id.core, &model::CoreResult::id)->pipes;
        const Cycles busy = std::ranges::find(pipes, each.id.pipe, &model::PipeResult::pipe)->busy_cycles;
        model::Totals totals;
        for (const auto& [instruction, own] : each.instructions) totals += own;
        CHECK(totals.cycles == busy);
        CHECK(std::accumulate(each.occupancy.begin(), each.occupancy.end(), Cycles{0}) == busy);
        CHECK(busy + sum_of(stalls_of(each)) == result.cycles);
    }
}

}  // namespace

TEST_CASE("the critical path follows a flag, and leaves out work that is hidden") {
    Bench bench({"launch.block_start_cycles=7"});
    bench.profiles = true;
    const model::LaunchReport result = bench.run([&] {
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
    CHECK(stalls_of(result, MTE3) == Parts{{"empty queue", 7}, {"MTE2", 102}});
    CHECK(stalls_of(result, MTE2) == Parts{{"empty queue", 10}, {"finished", 111}});
    REQUIRE(result.profile->arrows.size() == 1);
    CHECK(result.profile->arrows[0].to == 211);
    CHECK(result.profile->roofline.gm_bytes == 3584);
}

TEST_CASE("the critical path crosses cores, and shows the fight for GM") {
    Bench bench({"gm.bytes_per_cycle=32"});
    bench.profiles = true;
    const model::LaunchReport result = bench.run_mixed(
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
    CHECK(stalls_of(result, S) == Parts{{"other core", 351}});
}

TEST_CASE("on random programs every pipe's time, and the critical path, add up to the launch") {
    std::mt19937 random(GENERATE(range(0, 10)));
    const test::RandomProgram program(random, 200);
    Bench bench(
        {"queue.mte2=2", "scalar.issue_cycles=2", "launch.block_start_cycles=30", "limits.advice_instructions=0"});
    const Cycles unprofiled = program.run(bench).cycles;
    bench.profiles = true;
    const model::LaunchReport result = program.run(bench);
    CHECK(result.cycles == unprofiled);
    check_sums(result);
}

TEST_CASE("a long launch keeps exact totals, and says what it has left out") {
    constexpr uint64_t kTurns = 6000;
    Bench bench({"chip.clusters=1", "limits.advice_instructions=1000"});
    bench.profiles = true;
    const model::LaunchReport result = bench.run_mixed([] { Bench::work(5); },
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
    CHECK(result.profile->pipes.back().timeline.spans_end.has_value());
    REQUIRE(result.profile->left_out.size() == 2);
    CHECK_THAT(result.profile->left_out[1], Catch::Contains("limits.advice_instructions"));
}

TEST_CASE("rounds of a loop that differ only by what is left in L2 get detail once") {
    Bench bench;
    bench.profiles = true;
    host::Profiling profiling;
    const auto has_detail = [&](uint64_t bytes, Cycles cycles) {
        model::LaunchReport report = bench.run([&] { bench.load(0, bytes); });
        report.outset.start = model::Start::Kept;
        report.cycles = cycles;
        profiling.trim(report);
        return report.profile.value().has_timeline;
    };
    CHECK(has_detail(1024, 100));
    CHECK(!has_detail(1024, 101));
    CHECK(has_detail(2048, 102));
}

TEST_CASE("chains that share a beginning keep their own sums when they are folded") {
    using model::Cause;
    model::CauseChain::Pool pool;
    model::CauseChain trunk;
    std::vector<model::CauseChain> branches;
    constexpr Cycles kLinks = 2200;
    for (Cycles end = 1; end <= kLinks; ++end) {
        trunk.extend(pool, end, end % 2, {0, Cause::Work});
        branches.push_back(trunk);
        for (Cycles more = 1; more <= end % 50; ++more)
            branches.back().extend(pool, end + more, 2, {1, Cause::Latency});
    }
    for (Cycles end = 1; end <= kLinks; ++end) {
        model::CauseChain::Sums sums = branches[end - 1].sums();
        REQUIRE(sums.parts[{0, Cause::Work}] == end);
        REQUIRE(sums.parts[{1, Cause::Latency}] == end % 50);
        REQUIRE(sums.pipes[0] == end / 2);
        REQUIRE(branches[end - 1].spans().empty() == (end + end % 50 > 2000));
    }
}
