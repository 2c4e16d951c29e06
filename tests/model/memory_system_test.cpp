// L2, HBM, launches and the scalar unit's memory, each with round figures.
#include <catch2/catch.hpp>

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
