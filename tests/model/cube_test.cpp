// What only a cube core has: flags that belong to an instruction, the clearing of unit flags, and products to skip.
#include <catch2/catch.hpp>

#include "tests/model/bench.h"

using Catch::Contains;
using davsim::isa::Pipe;
using davsim::isa::ScalarOp;
using davsim::isa::Space;
using davsim::isa::SpecialRegister;
using davsim::isa::Type;
using davsim::model::LaunchReport;
using davsim::test::Bench;

namespace {

template <typename... Operands>
void issue(ScalarOp op, Operands... operands) {
    Bench::issue(op, {static_cast<uint64_t>(operands)...});
}

void load(ScalarOp op) { issue(op, 0, 0, 0, 0, 1, 1, 1, 1, 0, 16); }
void multiply(int unit_flag = 0) {
    issue(ScalarOp::Mmad, 0, 0, 0, 16, 16, 16, unit_flag, 1, 0, 1, Type::S32, Type::S8, Type::S8, 0);
}
void arm(Space memory, bool is_virtual = false, int id = 0) {
    issue(ScalarOp::SetMemoryFlag, Pipe::MTE1, Pipe::M, id, memory, is_virtual);
}
void await(Space memory) { issue(ScalarOp::WaitMemoryFlag, Pipe::MTE1, Pipe::M, 0, memory, false); }

LaunchReport on_cube(Bench& bench, const std::function<void()>& program) {
    return bench.run_mixed(program, [] {});
}

std::string messages(const LaunchReport& result) {
    std::string all;
    for (const auto& finding : result.findings)
        all += std::string(name_of(finding.kind)) + ": " + finding.message + '\n';
    return all;
}

}  // namespace

TEST_CASE("hset_flag follows the next instruction that touches its memory, unless it is virtual") {
    Bench bench;
    bench.checks.race = true;
    const auto outcome = [&](bool is_virtual) {
        return messages(on_cube(bench, [&] {
            arm(Space::L0A);
            arm(Space::L0B, is_virtual);
            load(ScalarOp::LoadL0A);
            load(ScalarOp::LoadL0B);
            await(Space::L0A);
            await(Space::L0B);
            multiply();
        }));
    };
    CHECK(outcome(false).empty());
    CHECK_THAT(outcome(true), Contains("race") && Contains("L0B"));
    CHECK_THAT(messages(on_cube(bench,
                                [] {
                                    arm(Space::L0B);
                                    load(ScalarOp::LoadL0A);
                                    await(Space::L0B);
                                })),
               Contains("deadlock"));
    CHECK_THAT(messages(on_cube(bench, [] { arm(Space::L0C); })), Contains("L0C between M and FIX"));
    CHECK_THAT(messages(on_cube(bench, [] { arm(Space::L0A, false, 4); })), Contains("0 to 3"));
}

TEST_CASE("bit 63 of set_fpc empties every unit flag") {
    Bench bench;
    const auto outcome = [&](uint64_t config) {
        return messages(on_cube(bench, [&] {
            multiply(3);
            issue(ScalarOp::WriteRegister, SpecialRegister::FixpipeConfig, config);
            multiply(3);
        }));
    };
    CHECK_THAT(outcome(0), Contains("deadlock"));
    CHECK(outcome(uint64_t{1} << 63).empty());
}

TEST_CASE("a load from L1 is slower while the same half is being filled") {
    constexpr uint64_t kHalf = 256 << 10;
    const auto [filled, cycles] = GENERATE_COPY(table<uint64_t, uint64_t>({{kHalf / 2, 64}, {kHalf, 32}}));
    Bench bench({"l1_to_l0.latency=0"});
    const LaunchReport result = on_cube(bench, [&, l1 = filled] {
        issue(ScalarOp::FillL1, l1, 1, 1024, 0, 0);
        Bench::work(1);
        issue(ScalarOp::LoadL0A, 0, 0, 0, 0, 4, 4, 4, 4, 0, 16);
    });
    const auto& pipes = result.cores.at(0).pipes;
    CHECK(std::ranges::find(pipes, Pipe::MTE1, &davsim::model::PipeResult::pipe)->busy_cycles == cycles);
}

TEST_CASE("weights that are already fractals load more quickly than rows that are cut into them") {
    Bench bench({"gm_to_l1.latency=0", "gm_to_l1.bytes_per_cycle=64", "gm_to_l1.to_nz_bytes_per_cycle=32"});
    const auto gm = reinterpret_cast<uintptr_t>(bench.gm());
    CHECK(on_cube(bench, [&] { issue(ScalarOp::LoadFractalsToL1, 0, gm, 0, 0, 4, 4, 4, 0); }).cycles == 128);
    CHECK(on_cube(bench, [&] {
              issue(ScalarOp::WriteRegister, SpecialRegister::NzLayout, 1 | 1 << 16 | uint64_t{64} << 32);
              issue(ScalarOp::CopyNdToNz, 0, gm, 64, 64, 128, 0, 2, 0);
          }).cycles == 256);
}

TEST_CASE("a launch that skips its products takes as long, and still copies") {
    const auto outcome = [](davsim::model::Effects effects) {
        Bench bench;
        bench.effects = effects;
        bench.gm()[0] = std::byte{7};
        const LaunchReport result = on_cube(bench, [&] {
            multiply();
            Bench::barrier(Pipe::All);
            issue(ScalarOp::FixpipeToGm, reinterpret_cast<uintptr_t>(bench.gm()), 0, 16, 16, 256, 16, Type::S32,
                  Type::S32, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        });
        return std::pair{result.cycles, static_cast<int>(bench.gm()[0])};
    };
    // Memories start as 0xFF, so a sum has 16 products of -1 and -1.
    const auto [cycles, sum] = outcome(davsim::model::Effects::All);
    CHECK(sum == 16);
    CHECK(outcome(davsim::model::Effects::AllButMmad) == std::pair{cycles, 0xFF});
}
