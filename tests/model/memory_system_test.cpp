// L2, HBM, launches and the scalar unit's memory, each with round figures.
#include <catch2/catch.hpp>
#include <cmath>

#include "tests/model/bench.h"

namespace davsim::test {
namespace {

constexpr uint64_t kBypass = uint64_t{4} << 60;

// A copy of 1024 bytes takes 32 cycles and ends 100 later, or 1100 later if it misses.
std::vector<std::string> with_l2(const std::string& more = "l2.bytes=4096") {
    return {"gm.line_bytes=128", "gm.latency=1000", "l2.bytes=4096", more};
}

TEST_CASE("a second read hits L2, until newer lines have taken its place") {
    Bench bench(with_l2());
    const auto last_of = [&](const std::vector<uint64_t>& offsets) {
        model::Cycles start = 0;
        const model::Cycles end = bench.cycles([&] {
            for (const uint64_t offset : offsets) {
                Bench::barrier(isa::Pipe::All);
                start = Bench::clock();
                bench.load(0, 1024, offset);
            }
        });
        return end - start;
    };
    CHECK(last_of({0}) == 1132);
    CHECK(last_of({0, 1024, 2048, 3072, 0}) == 132);
    CHECK(last_of({0, 1024, 2048, 3072, 4096, 0}) == 1132);
    CHECK(last_of({kBypass, 0}) == 1132);
    CHECK(last_of({0, kBypass}) == 132);
}

TEST_CASE("writes reach HBM only when L2 needs their room, or when they bypass it") {
    Bench bench(with_l2());
    const auto hbm_bytes = [&](uint64_t bytes, uint64_t hint) {
        return bench.run([&] { bench.store(0, bytes, hint); }).hbm_bytes;
    };
    CHECK(hbm_bytes(4096, 0) == 0);
    CHECK(hbm_bytes(5120, 0) == 1024);
    CHECK(hbm_bytes(1024, kBypass) == 1024);
}

// The simulator outlives each bench, and so does what L2 holds.
void empty_l2() {
    Bench(with_l2()).run([] {});
}

TEST_CASE("L2 keeps its lines for the next launch, until the host writes them") {
    empty_l2();
    Bench bench(with_l2("run.start=kept"));
    const auto load = [&] {
        const model::LaunchReport report = bench.run([&] { bench.load(0, 1024); });
        return std::pair(report.outset.start, report.cycles);
    };
    CHECK(load() == std::pair(model::Start::Cold, model::Cycles{1132}));
    CHECK(load() == std::pair(model::Start::Kept, model::Cycles{132}));
    bench.maintain_l2(model::CacheUpkeep::Drop, 1024);
    CHECK(load() == std::pair(model::Start::Cold, model::Cycles{1132}));
    bench.maintain_l2(model::CacheUpkeep::Drop, 1024);
    bench.maintain_l2(model::CacheUpkeep::Fetch, 1024);
    CHECK(load() == std::pair(model::Start::Kept, model::Cycles{132}));
}

TEST_CASE("a launch pays for writing back the lines of the one before, unless the host has done so") {
    const bool written_back = GENERATE(false, true);
    empty_l2();
    Bench bench(with_l2("run.start=kept"));
    bench.run([&] { bench.store(0, 4096); });
    if (written_back) bench.maintain_l2(model::CacheUpkeep::WriteBack, 4096);
    CHECK(bench.run([&] { bench.load(0, 1024, 8192); }).hbm_bytes == (written_back ? 1024 : 2048));
}

TEST_CASE("a warm launch hits L2, and a cold one misses it however often it has run") {
    const bool warm = GENERATE(false, true);
    Bench bench(with_l2(warm ? "run.start=warm" : "run.start=cold"));
    for (int run = 0; run < 2; ++run) CHECK(bench.cycles([&] { bench.load(0, 1024); }) == (warm ? 132 : 1132));
}

TEST_CASE("a warm launch whose buffers do not fit L2 misses, and pushes out what it writes") {
    Bench bench(with_l2("run.start=warm"));
    const std::byte* const buffer = bench.gm();
    const auto copy = [&] {
        bench.load(0, 1024);
        bench.store(4096, 512, 2048);
    };
    const model::Launch launch{
        .kernel = "copy", .blocks = 1, .vector_program = copy, .arguments = std::as_bytes(std::span(&buffer, 1))};
    CHECK(bench.run_together({launch}).at(0).hbm_bytes == 1024 + 512);
}

TEST_CASE("a line that another core has asked for comes no sooner for this one") {
    Bench bench(with_l2());
    const model::LaunchReport report = bench.run([&] { bench.load(0, 1024); }, 2);
    CHECK(report.hbm_bytes == 1024);
    for (const model::CoreResult& core : report.cores) CHECK(core.cycles > 1100);
}

TEST_CASE("short bursts are paced by the requests that may be outstanding") {
    Bench bench(with_l2("gm.outstanding_requests=100"));
    const auto cycles = [&](uint64_t bursts, uint64_t bytes) {
        const auto from = reinterpret_cast<uint64_t>(bench.gm());
        return bench.cycles(
            [&] { Bench::issue(isa::ScalarOp::CopyGmToUb, {0, from, bursts, bytes, 1024, bytes, 1, 0, 0, 0}); });
    };
    CHECK(cycles(16, 128) == 16 * 11 + 1100);
    CHECK(cycles(4, 512) == 2048 / 32 + 1100);
}

TEST_CASE("small copies are paced by those that may be outstanding, so hits follow each other sooner than misses") {
    const bool warm = GENERATE(false, true);
    std::vector<std::string> figures = with_l2("gm.outstanding_copies=10");
    if (warm) figures.emplace_back("run.start=warm");
    Bench bench(figures);
    CHECK(bench.cycles([&] {
        for (uint64_t copy = 0; copy < 4; ++copy) bench.load(0, 128, 512 * copy);
    }) == (warm ? 4 * 10 + 100 : 4 * 110 + 1100));
}

TEST_CASE("a store to part of a sector waits for the rest, unless L2 has it") {
    Bench bench(with_l2());
    const auto store = [&](uint64_t bytes) { return bench.run([&] { bench.store(0, bytes); }); };
    CHECK(store(128).cycles == 104);
    CHECK(store(96).cycles == 1104);
    CHECK(store(96).hbm_bytes == 128);
    Bench warm(with_l2("run.start=warm"));
    CHECK(warm.cycles([&] { warm.store(0, 96); }) == 104);
}

TEST_CASE("HBM charges for the part of a line that a request leaves unread") {
    Bench bench({"gm.line_bytes=128", "gm.bytes_per_cycle=1", "gm.unread_cost=0.5"});
    CHECK(bench.cycles([&] { bench.load(0, 512); }) == 512 + 100);
    CHECK(bench.cycles([&] { bench.load(0, 128); }) == 128 + 384 / 2 + 100);
}

TEST_CASE("with few ways, written lines start to leave before L2 is full") {
    constexpr uint64_t kBytes = 1 << 19;
    const auto written_back = [](const char* ways) {
        Bench bench({"gm.line_bytes=128", "l2.bytes=1048576", ways});
        const auto program = [&] {
            for (uint64_t at = 0; at < kBytes; at += 4096) bench.store(0, 4096, at);
        };
        return static_cast<double>(bench.run(program).hbm_bytes) / kBytes;
    };
    CHECK(written_back("l2.ways=16") == 0);
    // With one way, n lines that go to m places at random take m * (1 - exp(-n / m)) of them.
    CHECK(written_back("l2.ways=1") == Approx(1 - 2 * (1 - std::exp(-0.5))).margin(0.03));
}

TEST_CASE("a run that skips values still gives scalar code what a small load brings") {
    Bench bench;
    bench.effects = model::Effects::None;
    bench.gm()[0] = std::byte{7};
    std::array<std::byte, 2> seen{};
    bench.run([&] {
        bench.load(0, 256);
        bench.load(16384, 16384);
        Bench::barrier(isa::Pipe::All);
        seen = {Bench::read_ub(0), Bench::read_ub(16384)};
    });
    CHECK(seen == std::array{std::byte{7}, std::byte{0xFF}});
}

TEST_CASE("where reads and writes take turns, a load holds up a store") {
    const bool turns = GENERATE(false, true);
    Bench bench({turns ? "gm.one_way_at_a_time=true" : "gm.one_way_at_a_time=false"});
    CHECK(bench.cycles([&] {
        bench.load(0, 3200);
        bench.store(4096, 3200, 4096);
    }) == (turns ? 300 : 200));
}

TEST_CASE("blocks are handed out one after another") {
    Bench bench({"launch.start_cycles=500", "launch.dispatch_cycles=10", "launch.block_start_cycles=7"});
    CHECK(bench.cycles([] {}, 1) == 507);
    CHECK(bench.cycles([] {}, 200) == 507 + 199 * 10);
}

TEST_CASE("a core's first call of a vector function waits for its fetch, unless other waiting hides it") {
    const model::Cycles alone = Bench().cycles(Bench::vector_function);
    Bench bench({"scalar.fetch_latency=150", "vector.overlap_cycles=0"});
    CHECK(bench.cycles([] {
        Bench::vector_function();
        Bench::vector_function();
    }) == 150 + 2 * alone);
    CHECK(bench.cycles([&] {
        bench.load(0, 3200);
        Bench::set(isa::Pipe::MTE2, isa::Pipe::V);
        Bench::wait(isa::Pipe::MTE2, isa::Pipe::V);
        Bench::vector_function();
    }) == 201 + alone);
}

TEST_CASE("a copy into UB slows the vector function that runs beside it") {
    Bench bench({"gm_to_ub.bytes_per_cycle=256", "vector.ports.ub_slots=1"});
    const auto v_busy = [&](bool copies) {
        const model::LaunchReport result = bench.run([&] {
            if (copies) bench.load(4096, 1 << 17);
            Bench::work(1);
            Bench::vector_copy(256, 0, 256);
        });
        return result.cores[0].pipes[2].busy_cycles;
    };
    CHECK(v_busy(true) > v_busy(false));
}

TEST_CASE("misses of different loads overlap in pairs, and those of one load in a loop do not") {
    static constexpr std::array<isa::Site, 4> kLoads{};
    const bool different = GENERATE(false, true);
    Bench bench({"scalar.cache_miss_latency=400", "scalar.cache_hit_latency=4"});
    CHECK(bench.cycles([&] {
        for (size_t load = 0; load < kLoads.size(); ++load) {
            Bench::go_to(&kLoads[different ? load : 0]);
            bench.read_gm(64 * load);
        }
    }) == (different ? 808 : 1600));
}

}  // namespace
}  // namespace davsim::test
