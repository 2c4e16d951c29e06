// Races between blocks that take turns on a core, writes of equal bytes, and stores to one cache line.
#include <random>

#include "model/observers/checks/sync/vector_clock.h"
#include "tests/findings/sync/program.h"

namespace davsim::test {
namespace {

using enum isa::Pipe;

// Two vector cores, which take the even and the odd blocks as long as blocks are equally long.
struct Racing : Bench {
    Racing() : Bench({"chip.clusters=1"}) { checks.race = true; }

    void copy_out(uint64_t offset, uint64_t value, uint32_t at_line) const {
        line(0);
        scalar_unit().fill({isa::Space::UB, 0}, static_cast<std::byte>(value), 32);
        barrier(All);
        line(at_line);
        store(0, 32, offset);
        barrier(All);
    }

    void scalar_store(uint64_t offset, uint64_t value, uint32_t at_line) const {
        line(at_line);
        scalar_unit().fill(in_gm(*this, offset), static_cast<std::byte>(value), 4);
    }

    void copy_in(uint64_t offset, uint32_t at_line) const {
        line(at_line);
        load(0, 32, offset);
        barrier(All);
    }

    uint32_t take_ticket() const {
        line(0);
        return (*static_cast<uint32_t*>(scalar_unit().atomic(in_gm(*this, 1 << 19), 4)))++;
    }

    static void meet() {
        barrier(All);
        signal(0, MTE3, 0);
        await(0, S, 0);
    }
};

TEST_CASE("a clock knows of each block what it has been told, and no more") {
    constexpr uint32_t kBlocks = 90;
    std::mt19937 random(1);
    std::vector<model::VectorClock> clocks;
    std::vector<std::array<model::Epoch, kBlocks>> expected(kBlocks);
    clocks.reserve(kBlocks);
    for (uint32_t block = 0; block < kBlocks; ++block) clocks.emplace_back(block);
    for (model::Epoch epoch = 1; epoch < 1000; ++epoch) {
        const uint32_t from = random() % kBlocks, to = random() % kBlocks;
        clocks[from].learn({from, 3}, expected[from][from] = epoch);
        clocks[to].learn(clocks[from]);
        for (uint32_t block = 0; block < kBlocks; ++block) {
            const model::Epoch known = expected[to][block] = std::max(expected[to][block], expected[from][block]);
            REQUIRE((clocks[to].covers({block, 3}, known) && !clocks[to].covers({block, 3}, known + 1)));
        }
    }
}

TEST_CASE("blocks that take turns on a core share its UB, and are not ordered in GM") {
    Racing bench;
    const auto with_rows = [&](uint64_t rows) {
        return bench.run([&] { bench.copy_out(Bench::block() % rows * 32, Bench::block(), 1); }, 3);
    };
    CHECK(verdicts(with_rows(3)).empty());
    const model::LaunchReport report = with_rows(2);
    REQUIRE(verdicts(report) == Verdicts{"error race 1"});
    CHECK_THAT(report.findings[0].message, Catch::Contains("of block 0") && Catch::Contains("of block 2"));
}

TEST_CASE("a block's own read does not hide that of an earlier block on its core") {
    Racing bench;
    const auto program = [&] {
        bench.copy_in(Bench::block() % 2 * 32, 1);
        if (Bench::block() == 4) bench.copy_out(0, 7, 2);
    };
    CHECK(verdicts(bench.run(program, 4)).empty());
    CHECK(verdicts(bench.run(program, 5)) == Verdicts{"error race 1 2"});
}

TEST_CASE("the block with the last ticket may read what each block stored before it took its own") {
    constexpr uint32_t kBlocks = 300;
    const bool block_0_is_late = GENERATE(false, true);
    Racing bench;
    const auto program = [&] {
        const bool late = block_0_is_late && Bench::block() == 0;
        if (!late) bench.copy_out(Bench::block() * 32, 1, 1);
        const uint32_t ticket = bench.take_ticket();
        if (late) bench.copy_out(0, 1, 1);
        line(2);
        if (ticket == kBlocks - 1) bench.load(0, kBlocks * 32);
    };
    CHECK(verdicts(bench.run(program, kBlocks)) == (block_0_is_late ? Verdicts{"error race 1 2"} : Verdicts{}));
}

TEST_CASE("unordered writes are a warning if their bytes are equal, whichever is under way when the other starts") {
    const uint64_t delay = GENERATE(0, 50, 1000);
    const bool first_scalar = GENERATE(false, true), second_scalar = GENERATE(false, true);
    const uint64_t second_value = GENERATE(5, 6);
    CAPTURE(delay, first_scalar, second_scalar, second_value);
    Racing bench;
    const auto program = [&] {
        const bool second = Bench::block() == 1;
        Bench::work(second ? delay : 0);
        const auto write = (second ? second_scalar : first_scalar) ? &Racing::scalar_store : &Racing::copy_out;
        (bench.*write)(0, second ? second_value : 5, second ? 2 : 1);
    };
    CHECK(verdicts(bench.run(program, 2)) == Verdicts{second_value == 5 ? "warning race 1 2" : "error race 1 2"});
}

TEST_CASE("a vector function's write is compared too, before a copy or after it") {
    const bool copy_first = GENERATE(false, true), equal = GENERATE(false, true);
    Racing bench;
    bench.gm()[64 + 31] = static_cast<std::byte>(equal ? 0 : 1);
    const auto program = [&] {
        bench.load(256, 256, 64);
        Bench::barrier(All);
        for (const bool copies : {copy_first, !copy_first}) {
            line(copies ? 1 : 2);
            copies ? bench.load(0, 32, 0) : Bench::vector_copy(0, 256, 32);
            Bench::work(1000);
        }
    };
    CHECK(verdicts(bench.run(program)) == Verdicts{equal ? "warning race 1 2" : "error race 1 2"});
}

TEST_CASE("an equal pair does not hide a later unequal one") {
    Racing bench;
    SECTION("at the same line") {
        const auto program = [&] {
            for (uint64_t row = 0; row < 3; ++row) bench.copy_out(row * 32, row == 2 ? Bench::block() : 9, 1);
        };
        CHECK(verdicts(bench.run(program, 2)) == Verdicts{"error race 1"});
    }
    SECTION("when a core overwrites the zeros that all have stored") {
        const bool meets = GENERATE(false, true);
        const auto program = [&] {
            Bench::work(1000 * Bench::block());
            bench.copy_out(0, 0, 1);
            if (meets) Racing::meet();
            if (Bench::block() == 1) bench.copy_out(0, 1, 2);
        };
        CHECK(verdicts(bench.run(program, 2)).count("error race 1 2") == (meets ? 0 : 1));
    }
    SECTION("or updates them") {
        const auto program = [&] {
            Bench::work(1000 * Bench::block());
            bench.copy_out(0, 0, 1);
            line(2);
            if (Bench::block() == 1) scalar_unit().atomic(in_gm(bench, 0), 4);
        };
        CHECK(verdicts(bench.run(program, 2)) == Verdicts{"warning race 1", "error race 1 2"});
    }
}

TEST_CASE("cores may read back a table that each has stored, as long as it is the same table") {
    const uint64_t delay = GENERATE(0, 50, 1000);
    const bool same = GENERATE(false, true);
    Racing bench;
    const auto program = [&] {
        Bench::work(delay * Bench::block());
        bench.copy_out(0, same ? 3 : Bench::block(), 1);
        bench.copy_in(0, 2);
    };
    CHECK(verdicts(bench.run(program, 2)) ==
          (same ? Verdicts{"warning race 1"} : Verdicts{"error race 1", "error race 1 2"}));
}

TEST_CASE("a buffer that is refilled while it is read is an error, even with the same bytes") {
    Racing bench;
    const auto program = [&] {
        for (int round = 0; round < 2; ++round) {
            line(1);
            bench.load(0, 32);
            Bench::set(MTE2, MTE3);
            Bench::wait(MTE2, MTE3);
            line(2);
            bench.store(0, 32, 64 + 32 * round);
        }
    };
    CHECK(verdicts(bench.run(program)).count("error race 1 2") > 0);
}

TEST_CASE("scalar stores of two cores to one line are an error unless they are ordered, or are the same") {
    Racing bench;
    const auto write_back = [] { scalar_unit().flush(std::nullopt); };
    const auto with_stride = [&](uint64_t stride) {
        return verdicts(bench.run([&] { bench.scalar_store(Bench::block() * stride, 1, 1); }, 2));
    };
    CHECK(with_stride(64).empty());
    CHECK(with_stride(32) == Verdicts{"error race 1"});

    const auto on_one_core = [&] { bench.scalar_store(Bench::block() % 2 * 64 + Bench::block() * 4, 1, 1); };
    CHECK(verdicts(bench.run(on_one_core, 3)) == Verdicts{"error race 1"});

    const auto in_order = [&](bool writes_back) {
        const auto program = [&] {
            if (Bench::block() == 0) bench.scalar_store(0, 1, 1);
            if (writes_back) write_back();
            Racing::meet();
            if (Bench::block() == 1) bench.scalar_store(4, 1, 2);
        };
        return verdicts(bench.run(program, 2));
    };
    CHECK(in_order(true).empty());
    CHECK(in_order(false) == Verdicts{"warning race 1 2"});

    const auto all_alike = [&] {
        if (Bench::block() == 0) bench.scalar_store(32, 1, 2);
        write_back();
        Racing::meet();
        for (uint64_t word = 0; word < 3; ++word) bench.scalar_store(4 * word, word, 1);
    };
    CHECK(verdicts(bench.run(all_alike, 2)) == Verdicts{"warning race 1"});
}

TEST_CASE("what goes through the scalar buffer needs a flag or a poll, which then orders GM too") {
    enum class Handover { None, Flag, Poll };
    const Handover handover = GENERATE(Handover::None, Handover::Flag, Handover::Poll);
    const model::ScalarAddress word{isa::Space::SSBuffer, 32};
    Racing bench;
    const auto vector = [&] {
        if (Bench::sub_block() == 1) return;
        bench.copy_out(0, 1, 1);
        line(2);
        scalar_unit().fill(word, std::byte{1}, 1);
        if (handover == Handover::Flag) Bench::signal(4, S, 0);
    };
    const auto cube = [&] {
        Bench::work(1000);
        if (handover == Handover::Flag) Bench::await(4, S, 0);
        line(3);
        if (handover == Handover::Poll) scalar_unit().poll();
        std::byte seen{};
        scalar_unit().move({isa::Space::Local, reinterpret_cast<uint64_t>(&seen)}, word, 1);
        line(4);
        bench.read_gm(0);
    };
    CHECK(verdicts(bench.run_mixed(cube, vector)) ==
          (handover == Handover::None ? Verdicts{"error race 2 3", "error race 1 4"} : Verdicts{}));
}

}  // namespace
}  // namespace davsim::test
