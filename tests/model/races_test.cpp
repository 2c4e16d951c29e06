// The race checker against a naive reference, on random programs.
#include <fmt/format.h>

#define CATCH_CONFIG_ENABLE_PAIR_STRINGMAKER
#include <catch2/catch.hpp>

#include "tests/model/random_program.h"

using davsim::model::FindingKind;
using namespace davsim;
using test::Bench;
using test::RandomProgram;

namespace {

Bench with_random_latencies(std::mt19937& random) {
    std::vector<std::string> overrides;
    for (const char* key : {"gm_to_ub.latency", "ub_to_gm.latency", "sync.flag_latency", "sync.cross_core_latency",
                            "scalar.issue_cycles", "scalar.ub_latency"}) {
        overrides.push_back(fmt::format("{}={}", key, random() % (1 << random() % 10)));
    }
    for (const char* key : {"queue.v", "queue.mte2", "queue.mte3"})
        overrides.push_back(fmt::format("{}={}", key, 1 + random() % 16));
    return Bench(overrides);
}

RandomProgram::Races reported_races(const model::LaunchReport& result) {
    RandomProgram::Races races;
    for (const model::Finding& finding : result.findings) {
        REQUIRE(finding.kind == FindingKind::Race);
        races.insert(std::minmax(finding.sites.at(0).frames.at(0).line, finding.sites.at(1).frames.at(0).line));
    }
    return races;
}

std::vector<std::byte> bytes_after(const RandomProgram& program, Bench& bench, model::LaunchReport& result) {
    const std::span gm(bench.gm(), RandomProgram::kGmBytes * (1 + RandomProgram::kCores));
    for (size_t at = 0; at < gm.size(); ++at) gm[at] = static_cast<std::byte>(at * 7 + at / 256);
    result = program.run(bench);
    return {gm.begin(), gm.end()};
}

// A copy between a column of a matrix in GM and blocks of UB, a load of which is padded.
struct ColumnCopy {
    static constexpr uint64_t kPitch = 64, kBlock = 32;

    bool loads;
    uint64_t ub, gm, rows, bytes;
    bool after_barrier = true;

    // Most are of a few shapes, as in a kernel.
    static ColumnCopy any(std::mt19937& random) {
        ColumnCopy copy{random() % 2 == 0, random() % 3 * 20 * kBlock, random() % 4 * 4 + random() % 2 * 20 * kPitch,
                        20, 4};
        if (random() % 16 == 0) copy.gm += random() % (2 * kPitch);
        if (random() % 16 == 0) copy.rows = 1 + random() % 40;
        if (random() % 16 == 0) copy.bytes = 1 + random() % 8;
        copy.after_barrier = random() % 8 != 0;
        return copy;
    }

    void issue(const Bench& bench) const {
        if (after_barrier) Bench::barrier(isa::Pipe::All);
        const auto address = reinterpret_cast<uint64_t>(bench.gm() + gm);
        loads ? Bench::issue(isa::ScalarOp::CopyGmToUb, {ub, address, rows, bytes, kPitch, kBlock, 1, 0, 0, 0})
              : Bench::issue(isa::ScalarOp::CopyUbToGm, {ub, address, rows, bytes, kPitch, kBlock});
    }

    bool conflicts_with(const ColumnCopy& other) const {
        if ((loads || other.loads) && ub < other.ub + other.rows * kBlock && other.ub < ub + rows * kBlock) return true;
        for (uint64_t row = 0; row < rows && !(loads && other.loads); ++row) {
            for (uint64_t at = gm + row * kPitch; at < gm + row * kPitch + bytes; ++at) {
                if (at >= other.gm && (at - other.gm) / kPitch < other.rows && (at - other.gm) % kPitch < other.bytes)
                    return true;
            }
        }
        return false;
    }
};

}  // namespace

// The checker forgets an access once a write has covered it, so it may leave out races that follow from one it names.
TEST_CASE("every race that is reported is real, and a program with a race has one reported") {
    std::mt19937 random(GENERATE(range(0, 20)));
    Bench bench = with_random_latencies(random);
    bench.checks.race = true;
    int with_one_race = 0, with_none = 0;
    for (int round = 0; round < 30; ++round) {
        const RandomProgram program(random, 20 + random() % 100);
        const RandomProgram::Races real = program.races(), reported = reported_races(program.run(bench));
        CAPTURE(round, real, reported);
        REQUIRE(std::ranges::includes(real, reported));
        REQUIRE(reported.empty() == real.empty());
        with_one_race += real.size() == 1;
        with_none += real.empty();
    }
    CHECK(with_one_race > 0);
    CHECK(with_none > 0);
}

TEST_CASE("a read in bursts races with a later write to one of them, and not with one between them") {
    const auto [offset, races] = GENERATE(table<uint64_t, size_t>({{256, 1}, {288, 0}}));
    Bench bench;
    bench.checks.race = true;
    const model::LaunchReport result = bench.run([&, at = offset] {
        Bench::issue(isa::ScalarOp::CopyGmToUb,
                     {0, reinterpret_cast<uint64_t>(bench.gm()), 4, 32, 128, 32, 1, 0, 0, 0});
        bench.store(4096, 32, at);
    });
    CHECK(result.findings.size() == races);
}

TEST_CASE("copies of columns race just where their bytes meet") {
    constexpr uint32_t kCopies = 16, kRounds = 600;
    std::mt19937 random(1);
    Bench bench;
    bench.checks.race = true;
    std::vector<isa::Site> sites;
    sites.reserve(kCopies);
    for (uint32_t line = 0; line < kCopies; ++line) sites.push_back({"random", "columns", nullptr, line, 1});
    uint32_t with_races = 0;
    for (uint32_t round = 0; round < kRounds; ++round) {
        std::vector<ColumnCopy> copies;
        RandomProgram::Races real;
        for (uint32_t later = 0; later < kCopies; ++later) {
            copies.push_back(ColumnCopy::any(random));
            for (uint32_t earlier = later; earlier > 0 && !copies[earlier--].after_barrier;) {
                if (copies[earlier].conflicts_with(copies[later])) real.emplace(earlier, later);
            }
        }
        const RandomProgram::Races reported = reported_races(bench.run([&] {
            for (uint32_t line = 0; line < kCopies; ++line) {
                Bench::go_to(&sites[line]);
                copies[line].issue(bench);
            }
        }));
        CAPTURE(round, real, reported);
        REQUIRE(std::ranges::includes(real, reported));
        REQUIRE(reported.empty() == real.empty());
        with_races += !real.empty();
    }
    CHECK(with_races > kRounds / 4);
    CHECK(with_races < kRounds * 3 / 4);
}

TEST_CASE("a race-free program gives the same bytes whatever the latencies, and checks change no byte and no cycle") {
    std::mt19937 random(GENERATE(range(100, 115)));
    RandomProgram program(random, 300);
    program.make_race_free();

    std::set<std::vector<std::byte>> outcomes;
    std::set<model::Cycles> lengths;
    for (int round = 0; round < 4; ++round) {
        Bench bench = with_random_latencies(random);
        model::LaunchReport unchecked, checked;
        outcomes.insert(bytes_after(program, bench, unchecked));
        bench.checks = model::Checks::all();
        outcomes.insert(bytes_after(program, bench, checked));
        CHECK(checked.cycles == unchecked.cycles);
        CHECK(std::ranges::count(checked.findings, FindingKind::Race, &model::Finding::kind) == 0);
        lengths.insert(checked.cycles);
    }
    CHECK(outcomes.size() == 1);
    CHECK(lengths.size() > 1);
}
