// Each kind of advice names its line, and predicts the cycles of the program that follows it.
#include <catch2/catch.hpp>

#include "model/observers/advice/second_buffers.h"
#include "model/observers/advice/stand_ins.h"
#include "tests/model/bench.h"

using namespace davsim;
using enum isa::Pipe;
using test::Bench;

namespace {

// With a `library`, the line calls `function` there.
void at_line(uint32_t line, const char* library = nullptr, const char* function = nullptr) {
    static std::map<uint32_t, isa::Site> sites;
    static std::map<std::tuple<uint32_t, const char*, const char*>, isa::Site> inner_sites;
    const isa::Site* own =
        &sites.try_emplace(line, isa::Site{"advised.asc", "program", nullptr, line, 1}).first->second;
    const isa::Site inner{library, function, own, 100, 1};
    Bench::go_to(library == nullptr ? own : &inner_sites.try_emplace({line, library, function}, inner).first->second);
}

void order(isa::Pipe from, isa::Pipe to, uint64_t id = 0) {
    Bench::set(from, to, id);
    Bench::wait(from, to, id);
}

// Copies tiles through UB. Lines 1 to 5 are the load, the hand-over, the store, the buffer's release and a barrier.
struct Relay {
    uint32_t blocks = 1;
    uint64_t tiles = 16, tile_bytes = 6400, buffers = 2, offset = 0;
    uint64_t tiles_of_first_block = 0;  // if it has more
    bool hands_over_by_barrier = false, barrier_after_load = false;
    const char *library = nullptr, *function = nullptr;  // that all lines call

    model::LaunchReport run(const std::vector<std::string>& overrides) const {
        Bench bench(overrides);
        bench.checks.race = bench.profiles = true;
        model::LaunchReport result = bench.run([&] { play(bench); }, blocks);
        for (const model::Finding& finding : result.findings) FAIL(finding.message);
        return result;
    }

    void play(const Bench& bench) const {
        const uint64_t block = Bench::block(), own = block == 0 ? std::max(tiles, tiles_of_first_block) : tiles;
        const uint64_t first = block == 0 ? 0 : std::max(tiles, tiles_of_first_block) + (block - 1) * tiles;
        for (uint64_t tile = 0; tile < own; ++tile) {
            const uint64_t slot = tile % buffers, gm = (first + tile) * ((tile_bytes + 127) / 128 * 128);
            at_line(4, library, function);
            if (tile >= buffers) Bench::wait(MTE3, MTE2, slot);
            at_line(1, library, function);
            bench.load(slot * 0x2000, tile_bytes, gm + offset);
            at_line(5, library, function);
            if (barrier_after_load) Bench::barrier(MTE2);
            at_line(2, library, function);
            hands_over_by_barrier ? Bench::barrier(All) : order(MTE2, MTE3, slot);
            at_line(3, library, function);
            bench.store(slot * 0x2000, tile_bytes, 0x80000 + gm);
            if (tile + buffers < own) Bench::set(MTE3, MTE2, slot);
        }
    }
};

// The bench launches from no line.
constexpr std::optional<uint32_t> kLaunch;

void check_advice(const std::string& kind, std::optional<uint32_t> line, const Relay& before, const Relay& after,
                  std::vector<std::string> overrides = {}) {
    overrides.emplace_back("chip.clusters=2");
    const model::LaunchReport given = before.run(overrides), changed = after.run(overrides);
    const auto advice = std::ranges::find(given.profile->advice, kind, &model::Advice::kind);
    REQUIRE(advice != given.profile->advice.end());
    CHECK((advice->frames.empty() ? kLaunch : std::optional(advice->frames[0].line)) == line);
    CHECK(given.cycles - advice->cycles == Approx(given.cycles - changed.cycles).epsilon(0.05));
    CHECK(std::ranges::count(changed.profile->advice, kind, &model::Advice::kind) == 0);
}

}  // namespace

TEST_CASE("advice on single buffering") { check_advice("single-buffering", 1, {.buffers = 1}, {}); }

TEST_CASE("advice on a barrier that orders nothing") {
    check_advice("needless-sync", 5, {.buffers = 4, .barrier_after_load = true}, {.buffers = 4});
}

TEST_CASE("a barrier inside a library's larger call is not the author's to remove") {
    const auto advises = [](const char* function) {
        const Relay relay{
            .buffers = 4, .barrier_after_load = true, .library = "include/ascendc/calls.h", .function = function};
        return std::ranges::count(relay.run({}).profile->advice, "needless-sync", &model::Advice::kind) > 0;
    };
    CHECK(advises("PipeBarrier"));
    CHECK_FALSE(advises("SyncAll"));
}

TEST_CASE("advice on Matmul names its tiling's fields") {
    constexpr const char* kMatmul = "impl/adv_api/detail/matmul/matmul_impl.h";
    const model::LaunchReport report = Relay{.library = kMatmul, .function = "IterateAll"}.run({"chip.clusters=2"});
    CHECK_THAT(report.profile->advice.at(0).message,
               Catch::Contains("over 4 blocks") && Catch::Contains("`usedCoreNum`"));

    const isa::Site own{"advised.asc", "program", nullptr, 1, 1}, inner{kMatmul, "IterateAll", &own, 100, 1};
    const model::Race::Party party{{}, &inner, model::AccessKind::Write};
    const auto message_for = [&](isa::Space space) {
        const std::array reuses{model::Reuse{&inner, {{party, party, space}}}};
        return model::second_buffers_for(reuses, {}, 1).message;
    };
    CHECK_THAT(message_for(isa::Space::L0C), Catch::Contains("`dbL0C` to 2") && !Catch::Contains("depthA1"));
    CHECK_THAT(message_for(isa::Space::L1), Catch::Contains("`depthA1`") && !Catch::Contains("dbL0"));
}

TEST_CASE("advice on a barrier that orders too much") {
    check_advice("broad-barrier", 2, {.buffers = 4, .hands_over_by_barrier = true}, {.buffers = 4});
}

TEST_CASE("advice on idle cores") { check_advice("idle-cores", kLaunch, {}, {.blocks = 4, .tiles = 4}); }

TEST_CASE("advice on idle cores does not count on L2 for bytes that are read once") {
    check_advice("idle-cores", kLaunch, {}, {.blocks = 4, .tiles = 4}, {"gm.bytes_per_cycle=64", "l2.bytes=1e6"});
}

TEST_CASE("advice on unbalanced cores") {
    check_advice("unbalanced-cores", kLaunch, {.blocks = 4, .tiles = 2, .tiles_of_first_block = 14},
                 {.blocks = 4, .tiles = 5});
}

TEST_CASE("advice on misaligned copies") {
    check_advice("misaligned-copies", 1, {.tile_bytes = 256, .buffers = 8, .offset = 32},
                 {.tile_bytes = 256, .buffers = 8}, {"gm.line_bytes=128", "gm_to_ub.bytes_per_cycle=1"});
}

TEST_CASE("advice on small copies") {
    const model::LaunchReport result = Relay{.tile_bytes = 32, .buffers = 8}.run({"gm_to_ub.least_cycles=50"});
    const auto advice = std::ranges::find(result.profile->advice, "small-copies", &model::Advice::kind);
    REQUIRE(advice != result.profile->advice.end());
    CHECK(advice->cycles == Relay{.tile_bytes = 32, .buffers = 8}.run({}).cycles);
}

TEST_CASE("flags that are needed, and changes worth under 1%, get no advice") {
    CHECK(Relay{.blocks = 4, .buffers = 4}.run({"chip.clusters=2"}).profile->advice.empty());
    CHECK(Relay{.buffers = 1}.run({"launch.block_start_cycles=1000000"}).profile->advice.empty());
}

TEST_CASE("changes off the critical path are not timed, and so leave the budget to one that is on it") {
    constexpr uint32_t kBlocks = 64, kTiles = 4, kIdleBarriers = 16, kLine = 30;
    // Just room for the script, and so for ten runs of it.
    Bench bench({fmt::format("limits.advice_instructions={}", kBlocks * (kIdleBarriers + 2 * kTiles + 1))});
    bench.profiles = true;
    const auto program = [&] {
        for (uint32_t barrier = 0; barrier < kIdleBarriers; ++barrier) {
            at_line(10 + barrier);
            Bench::barrier(V);
        }
        at_line(kLine);
        for (uint64_t tile = 0; tile < kTiles; ++tile) {
            bench.load(tile * 0x2000, 512, tile * 512);
            Bench::barrier(MTE2);
        }
    };
    const model::Profile profile = bench.run(program, kBlocks).profile.value();
    CHECK(profile.left_out.empty());
    const auto advice = std::ranges::find(profile.advice, "needless-sync", &model::Advice::kind);
    REQUIRE(advice != profile.advice.end());
    CHECK(advice->frames.at(0).line == kLine);
}

TEST_CASE("once a script holds enough recordings, one of the same shape and reach stands in for a new one") {
    const auto writing = [](uint64_t address) {
        isa::Footprint reach;
        reach.writes.push_back({{isa::Space::UB}, address, 256});
        return std::make_shared<const model::VectorFunction>(
            model::VectorFunction{nullptr, {}, isa::VectorProgram({}), 50, 10, {}, reach});
    };
    const auto first = writing(0), second = writing(0), third = writing(0), elsewhere = writing(256);
    model::StandIns stand_ins(20);
    CHECK(stand_ins.for_function(first) == first);
    CHECK(stand_ins.for_function(second) == second);
    CHECK(stand_ins.for_function(third) == first);
    CHECK(stand_ins.for_function(second) == second);
    CHECK(stand_ins.for_function(elsewhere) == elsewhere);
}
