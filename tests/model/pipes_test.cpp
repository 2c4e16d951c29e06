// When queued work starts and ends, and what waits for it.
#include <catch2/catch.hpp>

#include "tests/model/bench.h"

using davsim::isa::ScalarOp;
using davsim::model::Cycles;
using davsim::model::FindingKind;
using davsim::test::Bench;
using enum davsim::isa::Pipe;

TEST_CASE("a copy's bytes arrive at the cycle due, and not the cycle before") {
    Bench bench;
    bench.gm()[0] = std::byte{7};
    // Work queued at cycle 0 is due at 10 + 100. Within a cycle, the order of pipes is not promised.
    const auto seen_at = [&](Cycles cycle) {
        std::byte seen{};
        bench.cycles([&] {
            bench.load(0, 320);
            Bench::work(cycle);
            seen = Bench::read_ub(0);
        });
        return seen;
    };
    CHECK(seen_at(109) != std::byte{7});
    CHECK(seen_at(111) == std::byte{7});
    CHECK(bench.cycles([&] { bench.load(0, 320); }) == 110);
    CHECK(bench.cycles([&] { bench.load(0, 321); }) == 111);
}

TEST_CASE("the latencies of copies overlap, unless a barrier stands between them") {
    Bench bench;
    const auto two_copies = [&](bool with_barrier) {
        return bench.cycles([&] {
            bench.load(0, 320);
            if (with_barrier) Bench::barrier(MTE2);
            bench.load(1024, 320);
        });
    };
    CHECK(two_copies(false) == 10 + 10 + 100);
    CHECK(two_copies(true) == 110 + 110);
}

TEST_CASE("a short copy holds its pipe for the least time") {
    Bench bench({"ub_to_gm.least_cycles=40"});
    CHECK(bench.cycles([&] { bench.store(0, 40 * 32); }) == 140);
    CHECK(bench.cycles([&] { bench.store(0, 1); }) == 140);
    CHECK(bench.cycles([&] { bench.store(0, 40 * 32 + 1); }) == 141);
}

TEST_CASE("pipes run side by side until a flag orders them") {
    Bench bench;
    const auto load_and_store = [&](bool ordered) {
        return bench.cycles([&] {
            bench.load(0, 320);
            if (ordered) {
                Bench::set(MTE2, MTE3);
                Bench::wait(MTE2, MTE3);
            }
            bench.store(0, 640);
        });
    };
    CHECK(load_and_store(false) == 120);
    CHECK(load_and_store(true) == 110 + 1 + 120);
}

TEST_CASE("a set follows earlier work on its pipe, and holds up none of the later") {
    Bench bench;
    Cycles woken = 0;
    const Cycles total = bench.cycles([&] {
        bench.load(0, 320);
        Bench::set(MTE2, S);
        bench.load(1024, 640);
        Bench::wait(MTE2, S);
        woken = Bench::clock();
    });
    CHECK(woken == 111);
    CHECK(total == 10 + 20 + 100);
}

TEST_CASE("a wait holds its own pipe, and the scalar unit runs on") {
    Bench bench;
    Cycles issued = 1;
    const Cycles total = bench.cycles([&] {
        Bench::wait(S, MTE2);
        bench.load(0, 320);
        issued = Bench::clock();
        Bench::work(50);
        Bench::set(S, MTE2);
    });
    CHECK(issued == 0);
    CHECK(total == 50 + 110);
}

TEST_CASE("a full queue stalls the scalar unit until an entry leaves it") {
    Bench bench({"queue.mte2=2"});
    std::vector<Cycles> issued;
    bench.cycles([&] {
        for (int copy = 0; copy < 5; ++copy) {
            bench.load(0, 320);
            issued.push_back(Bench::clock());
        }
    });
    // The first starts at once and so leaves the queue; then one starts every 10 cycles.
    CHECK(issued == std::vector<Cycles>{0, 0, 0, 10, 20});
}

TEST_CASE("a barrier on all pipes holds the scalar unit until the last is done") {
    Bench bench;
    Cycles passed = 0;
    bench.cycles([&] {
        bench.load(0, 320);
        bench.store(1024, 960);
        Bench::barrier(All);
        passed = Bench::clock();
    });
    CHECK(passed == 130);
}

TEST_CASE("vector functions run one after another, each starting up as the last drains, and are counted") {
    const Cycles overlap = GENERATE(0, 10);
    Bench bench({"vector.overlap_cycles=" + std::to_string(overlap)});
    const Cycles one = bench.cycles(Bench::vector_function);
    const auto result = bench.run([] {
        for (int call = 0; call < 3; ++call) Bench::vector_function();
    });
    CHECK(result.cycles == 3 * one - 2 * overlap);
    REQUIRE(result.vector_functions.size() == 1);
    CHECK(result.vector_functions[0].calls == 3);
    CHECK(result.vector_functions[0].cycles == 3 * one);
}

TEST_CASE("a vector function starts up no sooner than it is issued") {
    Bench bench({"vector.overlap_cycles=10"});
    const Cycles one = bench.cycles(Bench::vector_function);
    const Cycles early = GENERATE(0, 1, 10, 11);
    const Cycles both = bench.cycles([&] {
        Bench::vector_function();
        Bench::work(one - early);
        Bench::vector_function();
    });
    CHECK(both == 2 * one - std::min<Cycles>(early, 10));
}

TEST_CASE("get_buf waits for the releases before it in the program, unless it is non-blocking") {
    Bench bench;
    const auto hand_over = [&](uint64_t id, uint64_t non_blocking) {
        return bench.cycles([&] {
            bench.load(0, 320);
            Bench::issue(ScalarOp::ReleaseBuffer, {static_cast<uint64_t>(MTE2), 3, 0});
            Bench::issue(ScalarOp::GetBuffer, {static_cast<uint64_t>(MTE3), id, non_blocking});
            bench.store(0, 640);
        });
    };
    CHECK(hand_over(3, 0) == 111 + 120);
    CHECK(hand_over(3, 1) == 120);
    CHECK(hand_over(4, 0) == 120);
}

TEST_CASE("a release orders nothing before a get_buf that precedes it in the program, even if it happens first") {
    Bench bench;
    bench.checks.race = true;
    const auto result = bench.run([&] {
        bench.store(4096, 32000, 4096);
        Bench::issue(ScalarOp::GetBuffer, {static_cast<uint64_t>(MTE3), 3, 0});
        bench.load(0, 32);
        Bench::issue(ScalarOp::ReleaseBuffer, {static_cast<uint64_t>(MTE2), 3, 0});
        bench.store(0, 32, 64);
    });
    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings[0].kind == FindingKind::Race);
}

TEST_CASE("a pipe is busy while it has work under way, and not while it waits") {
    Bench bench;
    const auto result = bench.run([&] {
        bench.load(0, 320);
        bench.load(0, 320);
        Bench::set(MTE2, MTE3);
        Bench::wait(MTE2, MTE3);
        bench.store(0, 32);
        Bench::work(5);
    });
    std::map<std::string, Cycles> busy;
    for (const auto& pipe : result.cores.at(0).pipes)
        busy[std::string(davsim::model::name_of(pipe.pipe))] = pipe.busy_cycles;
    CHECK(busy == std::map<std::string, Cycles>{{"S", 5}, {"MTE2", 120}, {"V", 0}, {"MTE3", 101}});
}
