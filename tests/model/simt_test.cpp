// Threads are written here as the compiler would emit them, so that each step and access is known.
#include <catch2/catch.hpp>
#include <cstring>
#include <numeric>

#include "isa/threads/operations.h"
#include "model/hardware/scalar/processor.h"
#include "model/hardware/simt/thread_runner.h"
#include "tests/model/bench.h"

namespace davsim::test::simt {
namespace {

using isa::AtomicOp;
using isa::Space;
using isa::Type;
using isa::WarpOp;
using model::Cycles;
using model::FindingKind;
using Body = std::function<void(uint32_t thread)>;

constexpr isa::Site kHere{"threads.cpp", "threads", nullptr, 7, 1};
constexpr isa::ThreadWork kTenInstructions{&kHere, isa::ThreadWorkKind::Simple, 10};
isa::ThreadState state;
bool progressed = false;

model::ThreadRunner& self() { return *model::ThreadRunner::current(); }

template <uint32_t kOrder, uint32_t kWorks = 0, uint32_t kLive = 0>
void step() {
    static constexpr isa::ThreadStep kStep{&kHere, &kTenInstructions, kWorks, kOrder, kLive};
    self().step(&kStep);
}

uint32_t& word_at(Space space, uint64_t address, uint32_t flags = 0) {
    const uint32_t form = flags + static_cast<uint32_t>(space) * isa::kAccessSpace + 4 * isa::kAccessBytes;
    return *static_cast<uint32_t*>(self().access(&kHere, form, address, 0));
}

uint64_t add_atomically(uint32_t space, uint64_t address) {
    return self().atomic(&kHere, {AtomicOp::Add, Type::U32, 1, space, address, 1, 0});
}

uint32_t active_lanes() { return self().exchange(&kHere, WarpOp::ActiveMask, Type::None, 0, 0, 32); }
void barrier() { self().synchronise(&kHere, isa::ThreadSync::Barrier, 0); }

// Starting and issuing are free, a line takes 1 cycle or with a miss 3, and a miss comes 100 cycles later.
std::vector<std::string> round_simt(std::vector<std::string> overrides) {
    overrides.insert(
        overrides.begin(),
        {"gm.line_bytes=128", "simt.start_cycles=0", "simt.warp_start_cycles=0", "simt.dependent_cycles=2",
         "simt.barrier_cycles=0", "simt.registers_per_value=1", "simt.slots.simple=1", "simt.slots.stack=8",
         "simt.ub.latency=0", "simt.ub.pass_cycles=1", "simt.cache.hit_latency=0", "simt.cache.hit_cycles=1",
         "simt.cache.miss_cycles=3", "simt.cache.miss_latency=100", "simt.cache.first_miss_latency=0",
         "simt.atomics.line_cycles=50", "simt.atomics.request_cycles=0", "simt.atomics.posted_line_cycles=20"});
    return overrides;
}

class Threads {
public:
    explicit Threads(const std::vector<std::string>& overrides = {}) : bench(round_simt(overrides)) {}

    // From scalar code.
    void call(isa::Dim3 size, const Body& body) const {
        const Body* const pointer = &body;
        model::Processor::current()->at(&kHere, 0).call_threads(function, size, std::as_bytes(std::span(&pointer, 1)));
    }
    model::LaunchReport run_program(const std::function<void()>& program, uint32_t blocks = 1) {
        model::Launch launch{"threads", blocks, program};
        launch.dynamic_ub_bytes = ub_bytes;
        launch.thread_state = &state;
        launch.loop_progress = &progressed;
        return bench.run_together({launch}).front();
    }
    model::LaunchReport run(isa::Dim3 size, const Body& body, uint32_t blocks = 1) {
        return run_program([&] { call(size, body); }, blocks);
    }
    // Of a run that must have no findings.
    Cycles cycles(uint32_t threads, const Body& body, uint32_t blocks = 1) {
        const model::LaunchReport report = run({threads}, body, blocks);
        for (const model::Finding& finding : report.findings) FAIL(finding.message);
        return report.cycles;
    }
    model::Finding fault(isa::Dim3 size, const Body& body, uint32_t blocks = 1) {
        const model::LaunchReport report = run(size, body, blocks);
        REQUIRE(report.findings.size() == 1);
        return report.findings[0];
    }
    uint64_t gm(uint64_t word = 0) const { return reinterpret_cast<uint64_t>(bench.gm()) + 4 * word; }
    uint32_t* words() const { return reinterpret_cast<uint32_t*>(bench.gm()); }

    static void enter(const void* arguments) {
        const isa::Dim3 at = state.thread_index, size = state.block_size;
        step<0>();
        (**static_cast<const Body* const*>(arguments))((at.z * size.y + at.y) * size.x + at.x);
    }

    Bench bench;
    isa::ThreadFunction function{enter, &kHere, 2048, 0, 0};
    uint32_t ub_bytes = 0;
};

TEST_CASE("every thread of every block runs once, and x changes fastest along a warp") {
    Threads threads;
    const model::LaunchReport report = threads.run(
        {5, 3, 4},
        [&](uint32_t thread) {
            const uint32_t value = state.lane + 100 * state.grid_size.x;
            word_at(Space::GM, threads.gm(60 * state.block_index.x + thread), isa::kAccessStores) += value;
        },
        70);
    CHECK(report.findings.empty());
    std::vector<uint32_t> expected(70 * 60 + 1);
    for (uint32_t at = 0; at < 70 * 60; ++at) expected[at] = at % 60 % 32 + 7000;
    CHECK(std::equal(expected.begin(), expected.end(), threads.words()));
}

TEST_CASE("a warp's threads part at a branch, in a loop and in a call, and meet again after each") {
    Threads threads;
    std::array<std::vector<uint32_t>, 8> seen;
    threads.cycles(8, [&](uint32_t lane) {
        if (lane == 7) return;
        lane % 2 == 0 ? step<2>() : step<1>();
        seen[lane].push_back(active_lanes());
        // Far more steps than a thread takes in one turn.
        for (uint32_t round = 0; round < 300 * lane; ++round) step<3>();
        step<4>();
        seen[lane].push_back(active_lanes());
        for (uint32_t round = 0; round < lane % 3; ++round) {
            step<5>();
            self().enter(&kHere);
            step<9>();
            seen[lane].push_back(active_lanes());
            self().leave();
        }
        step<6>();
        seen[lane].push_back(active_lanes());
    });
    CHECK(seen[0] == std::vector<uint32_t>{0x55, 0x7F, 0x7F});
    CHECK(seen[1] == std::vector<uint32_t>{0x2A, 0x7F, 0x36, 0x7F});
    CHECK(seen[5] == std::vector<uint32_t>{0x2A, 0x7F, 0x36, 0x24, 0x7F});
}

TEST_CASE("a barrier holds 2,048 threads, whose variables outlast it, and no thread that has ended") {
    Threads threads;
    threads.cycles(2048, [&](uint32_t thread) {
        if (thread >= 2000) return;
        std::array<volatile uint32_t, 40> own{};
        own[thread % 40] = thread;
        word_at(Space::UB, 4 * thread, isa::kAccessStores) = thread;
        barrier();
        const uint32_t other = word_at(Space::Unknown, isa::kUbWindow + 4 * (1999 - thread));
        word_at(Space::GM, threads.gm(thread), isa::kAccessStores) = other + own[thread % 40];
    });
    CHECK(std::count(threads.words(), threads.words() + 2048, 1999) == 2000);
}

TEST_CASE("volatile accesses keep a warp in lockstep") {
    Threads threads;
    threads.cycles(32, [&](uint32_t lane) {
        word_at(Space::GM, threads.gm(lane), isa::kAccessStores | isa::kAccessVolatile) = lane;
        const uint32_t next = word_at(Space::GM, threads.gm((lane + 1) % 32), isa::kAccessVolatile);
        word_at(Space::GM, threads.gm(lane), isa::kAccessStores | isa::kAccessVolatile) = next;
    });
    CHECK(threads.words()[0] == 1);
    CHECK(threads.words()[31] == 0);
}

TEST_CASE("a thread may poll for a later warp of a later block, and sees its answer soon") {
    Threads threads;
    const uint32_t kind = GENERATE(isa::kAccessVolatile, isa::kAccessUncached);
    const Cycles cycles = threads.cycles(
        64,
        [&](uint32_t thread) {
            if (thread == 0 && state.block_index.x == 0) {
                do step<1>();
                while (word_at(Space::GM, threads.gm(), kind) == 0);
            } else if (thread == 63 && state.block_index.x == 1) {
                for (int round = 0; round < 500; ++round) step<2, 1>();
                word_at(Space::GM, threads.gm(), isa::kAccessStores | isa::kAccessVolatile) = 1;
            }
        },
        2);
    CHECK(cycles >= 10'000);
    CHECK(cycles < 11'000);
}

TEST_CASE("a SIMT function takes its turn on V, after a copy's flag and before the next") {
    Threads threads;
    std::iota(threads.words(), threads.words() + 64, 0);
    const Body doubles = [](uint32_t thread) { word_at(Space::UB, 4 * thread, isa::kAccessStores) *= 2; };
    const model::LaunchReport report = threads.run_program([&] {
        threads.bench.load(0, 256);
        Bench::set(isa::Pipe::MTE2, isa::Pipe::V);
        Bench::wait(isa::Pipe::MTE2, isa::Pipe::V);
        threads.call({64}, doubles);
        threads.call({32}, doubles);
        Bench::set(isa::Pipe::V, isa::Pipe::MTE3);
        Bench::wait(isa::Pipe::V, isa::Pipe::MTE3);
        threads.bench.store(0, 256, 1024);
    });
    CHECK(report.findings.empty());
    CHECK(threads.words()[256 + 31] == 124);
    CHECK(threads.words()[256 + 63] == 126);
}

TEST_CASE("a thread's fault names it, and stops the other cores' threads") {
    Threads threads;
    const auto [address, kind, words] = GENERATE(table<uint64_t, FindingKind, std::string>(
        {{1 << 20, FindingKind::OutOfBounds, "writes 4 bytes of GM from offset 1048576"},
         {6, FindingKind::Misaligned, "writes 4 bytes of GM from offset 6"}}));
    const model::Finding fault = threads.fault(
        {8, 8},
        [&](uint32_t thread) {
            for (int round = 0; round < (state.block_index.x == 2 ? 100 : 1000); ++round) step<1, 1>();
            step<2>();
            word_at(Space::GM, threads.gm() + (thread == 43 ? address : 0), isa::kAccessStores) = 1;
        },
        3);
    CHECK(fault.kind == kind);
    CHECK_THAT(fault.message, Catch::StartsWith("thread (3, 5, 0) of block 2 " + words));
    CHECK(fault.sites.at(0).pipe == "V");
    CHECK(threads.cycles(1, [](uint32_t) { step<1, 1>(); }) == 20);
}

TEST_CASE("what a block cannot have is refused") {
    Threads threads;
    const Body nothing = [](uint32_t) {};
    CHECK_THAT(threads.fault({2049}, nothing).message, Catch::Contains("the chip allows 2048"));
    CHECK_THAT(threads.fault({1 << 22, 1 << 21, 1 << 21}, nothing).message, Catch::Contains("the chip allows"));
    threads.function.most_threads = 0;
    CHECK_THAT(threads.fault({1025}, nothing).message, Catch::Contains("without __launch_bounds__ allows 1024"));
    threads.function.most_registers = 64;
    CHECK_THAT(threads.fault({513}, nothing).message, Catch::Contains("__maxnreg__ allows 512"));
    CHECK(threads.fault({1}, [](uint32_t) { word_at(Space::Unknown, 0); }).kind == FindingKind::OutOfBounds);
    threads.ub_bytes = 216 * 1024 + 1;
    CHECK_THAT(threads.fault({1}, nothing).message, Catch::Contains("needs 32768 as its data cache"));
    threads.ub_bytes -= 1;
    threads.function.stack_bytes = 1153;
    CHECK_THAT(threads.fault({1}, nothing).message, Catch::Contains("the SIMT stack overflows"));
}

TEST_CASE("threads that never end are stopped, and those that get further are not") {
    Threads threads({"limits.loop_iterations=1024"});
    const model::Finding fault = threads.fault({64}, [&](uint32_t) {
        while (word_at(Space::GM, threads.gm()) == 0) step<1, 1>();
    });
    CHECK(fault.kind == FindingKind::Runaway);
    CHECK(threads.cycles(1, [](uint32_t) {
        for (int round = 0; round < 5000; ++round, progressed = true) step<1, 1>();
    }) == 100'000);
}

TEST_CASE("four schedulers share the warps, and a divergent warp pays for both ways") {
    Threads threads;
    const Body work = [](uint32_t) { step<1, 1>(); };
    CHECK(threads.cycles(128, work) == 20);
    CHECK(threads.cycles(2048, work) == 15 * 10 + 20);
    CHECK(threads.cycles(32, [](uint32_t lane) { lane < 8 ? step<1, 1>() : step<2, 1>(); }) == 40);
}

TEST_CASE("a high launch bound leaves few registers, and the rest spill") {
    Threads threads;
    const Body hungry = [](uint32_t) { step<1, 1, 32>(); };
    CHECK(threads.cycles(32, hungry) == 2 * (10 + 5 * 8));
    threads.function.most_threads = 1024;
    CHECK(threads.cycles(32, hungry) == 20);
}

TEST_CASE("an access pays for each line of GM, and for each word of one subbank") {
    Threads threads;
    const auto strided = [&](Space space, uint64_t stride) {
        const uint64_t base = space == Space::GM ? threads.gm() : 0;
        return threads.cycles(32, [&](uint32_t lane) { word_at(space, base + stride * lane); });
    };
    CHECK(strided(Space::GM, 4) == 103);
    CHECK(strided(Space::GM, 128) == 196);
    CHECK(strided(Space::UB, 0) == 2);
    CHECK(strided(Space::UB, 136) == 2);
    CHECK(strided(Space::UB, 128) == 16);
    CHECK(strided(Space::UB, 256) == 32);
}

TEST_CASE("the data cache is what the kernel leaves of UB") {
    Threads threads;
    // Twice over 64 KB, one line at a time.
    const Body reads = [&](uint32_t) {
        for (uint32_t line = 0; line < 1024; ++line)
            word_at(Space::GM, threads.gm(line % 512 * 32), isa::kAccessDependent);
    };
    CHECK(threads.cycles(1, reads) == 512 * 103 + 512 * 2);
    threads.ub_bytes = 200 * 1024;
    CHECK(threads.cycles(1, reads) == 1024 * 103);
}

TEST_CASE("atomics on one line of GM take turns, from all cores, unless no result is wanted") {
    Threads threads;
    constexpr auto kGm = static_cast<uint32_t>(Space::GM);
    CHECK(threads.cycles(32, [&](uint32_t lane) { add_atomically(kGm, threads.gm(lane)); }, 4) == 4 * 32 * 50 + 100);
    CHECK(threads.cycles(
              32, [&](uint32_t lane) { add_atomically(kGm + isa::kResultUnused, threads.gm(lane)); }, 4) == 4 * 20);
    CHECK(threads.words()[31] == 8);
}

TEST_CASE("what atomics leave behind") {
    const auto [op, type, count, held, value, left] =
        GENERATE(table<AtomicOp, Type, uint32_t, uint64_t, uint64_t, uint64_t>({
            {AtomicOp::Subtract, Type::U32, 1, 0, 1, 0xFFFFFFFF},
            {AtomicOp::Max, Type::S32, 1, 0xFFFFFFFF, 1, 1},
            {AtomicOp::Max, Type::U32, 1, 0xFFFFFFFF, 1, 0xFFFFFFFF},
            {AtomicOp::Min, Type::S64, 1, 5, ~uint64_t{0}, ~uint64_t{0}},
            {AtomicOp::Increment, Type::U32, 1, 7, 7, 0},
            {AtomicOp::Decrement, Type::U32, 1, 0, 7, 7},
            {AtomicOp::CompareSwap, Type::U32, 1, 9, 4, 4},
            {AtomicOp::CompareSwap, Type::U32, 1, 8, 4, 8},
            {AtomicOp::Add, Type::F16, 2, 0x3C00'4000, 0x3C00'4000, 0x4000'4400},
            {AtomicOp::Min, Type::F32, 1, 0x3F800000, 0xC0000000, 0xC0000000},
        }));
    CHECK(isa::atomic_result(op, type, count, held, value, 9) == left);
}

TEST_CASE("votes, shuffles and reductions see only the active lanes") {
    const auto [op, operand, width, lane, result] = GENERATE(table<WarpOp, uint32_t, uint32_t, int, uint64_t>({
        {WarpOp::Ballot, 0, 32, 1, 0x7FFFFFFE},
        {WarpOp::All, 0, 32, 1, 0},
        {WarpOp::Any, 0, 32, 0, 1},
        {WarpOp::Shuffle, 21, 16, 30, 21},
        {WarpOp::ShuffleUp, 2, 16, 17, 17},
        {WarpOp::ShuffleUp, 2, 16, 18, 16},
        {WarpOp::ShuffleDown, 2, 16, 14, 14},
        {WarpOp::ShuffleDown, 1, 32, 30, ~uint64_t{0}},
        {WarpOp::ShuffleXor, 16, 16, 3, 3},
        {WarpOp::ShuffleXor, 16, 16, 19, 3},
        {WarpOp::ReduceAdd, 0, 32, 4, 465},
        {WarpOp::ReduceMax, 0, 32, 4, 30},
    }));
    std::array<isa::LaneOperands, 32> lanes{};
    for (uint32_t at = 0; at < 32; ++at) lanes[at] = {at, operand, width};
    CHECK(isa::warp_results(op, Type::S32, 0x7FFFFFFF, lanes)[lane] == result);
}

}  // namespace
}  // namespace davsim::test::simt
