// Launches that are large enough for other host threads must not show how many there are.
#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "isa/moves/move.h"
#include "model/hardware/memory/data_jobs.h"
#include "model/observers/checks/state/first_at_each_site.h"
#include "tests/model/bench.h"

using davsim::model::FindingKind;

namespace davsim::test {
namespace {

using isa::Pipe;

TEST_CASE("scalar code and the host see all that the pipes have done, on any number of threads", "[threads]") {
    Bench bench({GENERATE("run.host_threads=1", "run.host_threads=2", "run.host_threads=5")});
    bench.checks.race = GENERATE(false, true);
    constexpr uint64_t kBlocks = 4, kRounds = 500, kTile = 32 << 10, kShare = 2 * kTile;
    const auto start = [](uint64_t at) { return static_cast<std::byte>(at * 7 + at / 251); };
    for (uint64_t at = 0; at < kBlocks * kShare; ++at) bench.gm()[at] = start(at);

    // Each round moves a block's bytes down by 32, through UB and a register.
    uint64_t wrong_reads = 0;
    const auto program = [&] {
        const uint64_t first = Bench::block() * kShare;
        for (uint64_t round = 1; round <= kRounds; ++round) {
            bench.load(0, kTile, first + 32);
            Bench::set(Pipe::MTE2, Pipe::V);
            Bench::wait(Pipe::MTE2, Pipe::V);
            Bench::vector_copy(kTile, 0, 256);
            Bench::barrier(Pipe::All);
            if (round % 200 == 0) wrong_reads += Bench::read_ub(kTile) != start(first + 32 * round) ? 1 : 0;
            bench.store(0, kTile, first);
            Bench::set(Pipe::MTE3, Pipe::MTE2);
            Bench::wait(Pipe::MTE3, Pipe::MTE2);
        }
    };
    bench.cycles(program, kBlocks);
    CHECK(wrong_reads == 0);
    for (uint64_t first = 0; first < kBlocks * kShare; first += kShare)
        CHECK(bench.gm()[first + 5] == start(first + 32 * kRounds + 5));
}

TEST_CASE("bytes, cycles and findings do not depend on the number of threads", "[threads]") {
    constexpr uint64_t kBlocks = 16, kRounds = 400, kTile = 8 << 10, kShare = 2 * kTile;
    // With no reach each block keeps to its own bytes. With more, some race with their neighbours.
    const uint64_t reach = GENERATE(0, 3, 16);
    const auto outcome = [&](int threads) {
        Bench bench({"run.host_threads=" + std::to_string(threads)});
        bench.checks.race = true;
        for (uint64_t at = 0; at < kBlocks * kShare; ++at) bench.gm()[at] = static_cast<std::byte>(at * 7 + at / 251);
        const model::LaunchReport report = bench.run(
            [&] {
                const uint64_t block = Bench::block();
                for (uint64_t round = 0; round < kRounds; ++round) {
                    bench.load(0, kTile, (block < reach ? (block + round) % reach : block) * kShare + 32);
                    Bench::barrier(Pipe::All);
                    Bench::vector_copy(256, 0, 256);
                    Bench::barrier(Pipe::All);
                    bench.store(0, kTile, block * kShare);
                    Bench::barrier(Pipe::All);
                }
            },
            kBlocks);
        std::string findings;
        for (const model::Finding& finding : report.findings)
            findings += finding.message + std::to_string(finding.count);
        CHECK(findings.empty() == (reach == 0));
        return std::tuple(std::vector(bench.gm(), bench.gm() + kBlocks * kShare), report.cycles, findings);
    };
    const auto alone = outcome(1);
    for (const int threads : {2, 7}) CHECK((outcome(threads) == alone));
}

model::DataJob copy_job(uint32_t cluster, bool writes, uint64_t address, uint64_t bytes, isa::Move::Loop rows,
                        isa::Move::Loop planes = {}) {
    isa::Move move{
        .from = {{isa::Space::GM}, address}, .to = {{isa::Space::UB}, 0}, .bytes = bytes, .loops = {rows, planes}};
    if (writes) std::swap(move.from, move.to);
    auto copy = std::make_shared<isa::Transfer>(writes ? isa::Path::UbToGm : isa::Path::GmToUb);
    copy->add(move);
    return model::OperationJob{cluster, nullptr, std::move(copy)};
}

TEST_CASE("tiles side by side, and reads of the same bytes, are strands of their own") {
    std::vector<model::DataJob> jobs;
    for (uint32_t cluster = 0; cluster < 4; ++cluster) {
        jobs.push_back(copy_job(cluster, false, 1 << 20, 4096, {}));
        jobs.push_back(copy_job(cluster, true, 1000 + 32 * cluster, 32, {16, 128, 128}));
    }
    CHECK(model::strands_of(jobs).size() == 4);
    jobs.push_back(copy_job(0, false, 1000 + 128 + 63, 1, {}));
    CHECK(model::strands_of(jobs).size() == 3);
}

TEST_CASE("two clusters that write one byte are always one strand") {
    std::minstd_rand random(1);
    size_t apart = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        std::vector<model::DataJob> jobs;
        std::array<std::set<uint64_t>, 2> bytes;
        for (const uint32_t cluster : {0, 1}) {
            const uint64_t first = random() % 64, width = 1 + random() % 8, pitch = 8 << random() % 2,
                           step = random() % 40;
            const uint64_t rows = 1 + random() % 4, planes = 1 + random() % 2;
            jobs.push_back(copy_job(cluster, true, first, width, {rows, pitch, pitch}, {planes, step, step}));
            for (uint64_t at = 0; at < width * rows * planes; ++at)
                bytes[cluster].insert(first + at % width + at / width % rows * pitch + at / width / rows * step);
        }
        if (model::strands_of(jobs).size() == 1) continue;
        ++apart;
        REQUIRE(std::ranges::none_of(bytes[0], [&](uint64_t byte) { return bytes[1].contains(byte); }));
    }
    CHECK(apart > 300);
}

TEST_CASE("what followers find is kept in the order of their turns, whichever runs first") {
    struct Found {
        const isa::Site* site;
        uint64_t by;
    };
    struct Idle final : model::Follower {
        void executed(uint32_t /*index*/, const isa::Call& /*call*/, const isa::Slots& /*slots*/) override {}
    };
    const std::array<isa::Site, 3> places{};
    model::FirstAtEachSite<Found> firsts;
    for (const uint64_t turn : {2, 0, 1}) {
        Idle follower;
        follower.turn = turn;
        model::FirstAtEachSite<Found>::Search search(firsts, follower);
        for (const uint64_t site : {turn, uint64_t{2}, uint64_t{1}}) {
            if (turn != 0 || site != 1) search.add({&places[site], turn});
        }
    }
    std::vector<std::pair<ptrdiff_t, uint64_t>> kept;
    for (const Found& found : firsts.in_order()) kept.emplace_back(found.site - places.data(), found.by);
    CHECK(kept == decltype(kept){{0, 0}, {2, 0}, {1, 1}});
}

TEST_CASE("a function that ran well before still faults at once when its data takes it out of UB") {
    Bench bench;
    std::fill_n(bench.gm(), 256, std::byte{0});
    std::fill_n(bench.gm() + 256, 256, std::byte{0x7F});
    uint64_t rounds = 0;
    const model::LaunchReport result = bench.run([&] {
        for (; rounds < 3; ++rounds) {
            bench.load(0, 256, rounds == 1 ? 256 : 0);
            Bench::set(Pipe::MTE2, Pipe::V);
            Bench::wait(Pipe::MTE2, Pipe::V);
            Bench::gather(256, 0);
            Bench::barrier(Pipe::All);
        }
    });
    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings[0].kind == FindingKind::OutOfBounds);
    CHECK(rounds == 1);
}

}  // namespace
}  // namespace davsim::test
