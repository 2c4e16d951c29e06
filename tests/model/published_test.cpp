// Programs of our own, shaped like kernels whose times others have published, on the bundled configs as they stand.
#include <catch2/catch.hpp>

#include "tests/model/bench.h"

namespace davsim::test {
namespace {

using isa::Pipe;

class Chip {
public:
    explicit Chip(const std::string& config)
        : settings_(model::Config::load(DAVSIM_CONFIGS, config, {"run.start=cold"})),
          memory_(settings_.gm.bytes),
          gm_(reinterpret_cast<uint64_t>(memory_.allocate(uint64_t{1} << 29))) {}

    // No byte moves, so the allocation costs the host nothing.
    model::LaunchResult run(uint32_t blocks, const std::function<void()>& program) {
        return simulator_for(settings_, memory_)
            .run({.kernel = "published", .blocks = blocks, .vector_program = program, .effects = model::Effects::None},
                 {});
    }

    void load(uint64_t offset, uint64_t bytes, uint64_t hint = 0) const {
        Bench::issue(isa::ScalarOp::CopyGmToUb, {0, (gm_ + offset) | hint << 60, 1, bytes, 0, 0, 1, 0, 0, 0});
    }
    void store(uint64_t offset, uint64_t bytes) const {
        Bench::issue(isa::ScalarOp::CopyUbToGm, {0, gm_ + offset, 1, bytes, 0, 0});
    }

private:
    model::Settings settings_;
    model::GlobalMemory memory_;
    uint64_t gm_;
};

Approx within(double share, double published) { return Approx(published).epsilon(share); }

// The vendor's data_copy sample.
TEST_CASE("on silicon, 64 cores read 302 MB from HBM, or again from L2 if they take it in quarters") {
    const auto [parts, passes, microseconds, error] = GENERATE(
        table<uint64_t, int, double, double>({{1, 1, 188.52, 0.03}, {1, 4, 741.58, 0.03}, {4, 4, 354.95, 0.15}}));
    constexpr uint64_t kTile = 128 << 10, kShare = 36 * kTile;
    Chip chip("ascend950pr");
    const auto program = [&, part = kShare / parts, repeats = passes] {
        for (uint64_t first = 0; first < kShare; first += part) {
            for (int pass = 0; pass < repeats; ++pass) {
                for (uint64_t at = 0; at < part; at += kTile) chip.load(Bench::block() * kShare + first + at, kTile);
            }
        }
    };
    CHECK(chip.run(64, program).time_us == within(error, microseconds));
}

// The vendor's add_high_performance sample, without its arithmetic.
TEST_CASE("on silicon, an add of 134 MB is quicker when its inputs bypass L2 and leave it to the output") {
    const auto [hint, microseconds] = GENERATE(table<uint64_t, double>({{0, 247.665}, {4, 182.04}}));
    constexpr uint64_t kTile = 32 << 10, kMatrix = 128 << 20, kShare = kMatrix / 64;
    Chip chip("Ascend950PR_9589");
    const auto program = [&, inputs = hint] {
        for (uint64_t at = Bench::block() * kShare; at < (Bench::block() + 1) * kShare; at += kTile) {
            chip.load(at, kTile, inputs);
            chip.load(kMatrix + at, kTile, inputs);
            Bench::set(Pipe::MTE2, Pipe::MTE3, at / kTile % 2);
            Bench::wait(Pipe::MTE2, Pipe::MTE3, at / kTile % 2);
            chip.store(2 * kMatrix + at, kTile);
        }
    };
    CHECK(chip.run(64, program).time_us == within(0.1, microseconds));
}

// The published kernel also makes one empty SIMT call of 0.18 us.
TEST_CASE("on silicon, an empty kernel takes longer with every block") {
    const auto [blocks, microseconds] = GENERATE(table<uint32_t, double>({{1, 1.455}, {64, 2.160}, {1024, 15.996}}));
    CHECK(Chip("ascend950pr").run(blocks, [] {}).time_us + 0.18 == within(0.07, microseconds));
}

// PTO's tile_perf, whose arithmetic is hidden beside its copies.
TEST_CASE("in CAModel, ten rounds of loads and a store of 32 KB") {
    const auto [loads, cycles] = GENERATE(table<int, double>({{1, 24514}, {2, 38836}}));
    Chip chip("Ascend950PR_9599");
    const auto program = [&, count = loads] {
        for (int round = 0; round < 10; ++round) {
            for (int load = 0; load < count; ++load) chip.load(load << 15, 1 << 15);
            chip.store(1 << 20, 1 << 15);
            Bench::barrier(Pipe::All);
        }
    };
    CHECK(chip.run(1, program).cycles == within(0.08, cycles));
}

TEST_CASE("every bundled config is valid, and one named for a SoC answers with that name") {
    for (const auto& file : std::filesystem::directory_iterator(DAVSIM_CONFIGS)) {
        if (file.is_directory()) continue;
        const std::string name = file.path().stem();
        const model::Config config = model::Config::load(DAVSIM_CONFIGS, name);
        CHECK_NOTHROW(model::Settings(config));
        if (name.starts_with("Ascend"))
            CHECK(std::get<std::string>(config.figures().at("platform.soc_name").value) == name);
    }
}

}  // namespace
}  // namespace davsim::test
