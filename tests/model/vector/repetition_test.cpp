// What repeats is not scheduled again, and takes exactly the cycles that scheduling it would give.
#include <catch2/catch.hpp>

#include "model/vector/compiler/compiled_function.h"
#include "model/vector/core/known_schedules.h"
#include "tests/model/vector/random_loops.h"

namespace davsim::test {
namespace {

// A schedule with details runs every instruction.
Cycles cycles_in_full(const Recording& code, const model::VectorSettings& settings) {
    return model::schedule_of(model::CompiledFunction(code.instructions).code(), settings).cycles;
}

TEST_CASE("skipping the iterations whose schedule repeats changes no cycle") {
    using Overrides = std::vector<std::string>;
    const Overrides overrides =
        GENERATE(Overrides{},
                 Overrides{"vector.dispatch.width=1", "vector.dispatch.shared_queue=3", "vector.units.count=1",
                           "vector.registers.usable_vectors=2", "vector.startup_cycles=0"},
                 Overrides{"vector.dispatch.shared_queue=12", "vector.dispatch.load_queue=4", "vector.units.queue=2",
                           "vector.units.in_flight=2", "vector.loop.inner_interval=7",
                           "vector.barrier.after_stores.issue_cycles=40", "vector.barrier.after_loads.gap_cycles=30"},
                 Overrides{"vector.ports.loads=4", "vector.ports.ub_slots=6", "ub.banks.group_reads=1",
                           "ub.banks.queued_banks=0", "vector.class.load.latency=60", "vector.loop.inner_interval=0",
                           "vector.registers.least_forwarding=20"});
    const model::VectorSettings settings = vector_settings(overrides);
    constexpr uint32_t kFunctions = 600;
    uint32_t shortened = 0;
    for (uint32_t seed = 0; seed < kFunctions; ++seed) {
        CAPTURE(overrides, seed);
        const Recording code = RandomLoops(seed).code;
        const model::CompiledFunction compiled(code.instructions);
        const model::VectorCode run = seed % 2 == 0 ? compiled.code() : code.instructions;
        const model::VectorTiming timing = model::timing_of(model::decoded(run, settings), settings);
        REQUIRE(timing.cycles == model::schedule_of(run, settings).cycles);
        shortened += timing.instructions_run < run.size() ? 1 : 0;
    }
    CHECK(shortened > kFunctions / 10);
}

TEST_CASE("a longer loop runs no more instructions, whether it is the inner or the outer one") {
    const model::VectorSettings settings = vector_settings();
    const auto instructions_run = [&](uint32_t rows, uint32_t registers) {
        Recording code;
        code.pset();
        code.loop(rows, [&](uint64_t row) {
            code.loop(registers, [&](uint64_t offset) {
                const uint64_t at = row * registers + offset;
                code.store(kOutput + at, code.compute(VectorOp::Vexp, code.load(at)));
            });
        });
        const model::VectorTiming timing = model::time_vector_function(code.instructions, settings);
        CHECK(timing.cycles == cycles_in_full(code, settings));
        return timing.instructions_run;
    };
    CHECK(instructions_run(1, 20'000) < 2 * instructions_run(1, 1000));
    CHECK(instructions_run(5000, 4) < 2 * instructions_run(250, 4));
}

TEST_CASE("a function with other scalars, or with all its addresses shifted, is scheduled once") {
    const model::VectorSettings settings = vector_settings();
    for (uint32_t seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        model::KnownSchedules known(settings);
        for (const auto& [shift, salt] : {std::pair(0, 0), {0, 7}, {32 * seed, 0}, {4096 + 96, 1000}}) {
            const Recording code = RandomLoops(seed, shift, salt).code;
            REQUIRE(known.cycles_of_recording(code.instructions) == cycles_in_full(code, settings));
        }
        REQUIRE(known.size() == 1);
    }
}

TEST_CASE("functions that differ only in which loads share an address are told apart") {
    const model::VectorSettings settings = vector_settings();
    model::KnownSchedules known(settings);
    const auto cycles_with_gap = [&](uint64_t gap) {
        Recording code;
        code.loop(200, [&](uint64_t offset) {
            code.load(2 * offset);
            code.load(2 * offset + gap);
        });
        const Cycles cycles = known.cycles_of_compiled(code.instructions);
        CHECK(cycles == model::schedule_of(code.instructions, settings).cycles);
        return cycles;
    };
    CHECK(cycles_with_gap(0) < cycles_with_gap(0x20000));
}

}  // namespace
}  // namespace davsim::test
