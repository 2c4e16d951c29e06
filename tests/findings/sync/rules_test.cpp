// The manual's rules for buffer locks and cross-core flags.
#include "tests/findings/sync/program.h"

namespace davsim::test {
namespace {

using enum isa::Pipe;

struct Ruled : Bench {
    Ruled() : Bench({"chip.clusters=2"}) { checks.flag_misuse = true; }
};

void lock(uint32_t at_line, isa::Pipe pipe, uint64_t id = 3, bool non_blocking = false) {
    line(at_line);
    Bench::issue(isa::ScalarOp::GetBuffer, {static_cast<uint64_t>(pipe), id, non_blocking});
}

void unlock(uint32_t at_line, isa::Pipe pipe, uint64_t id = 3, bool non_blocking = false) {
    line(at_line);
    Bench::issue(isa::ScalarOp::ReleaseBuffer, {static_cast<uint64_t>(pipe), id, non_blocking});
}

void meet_in_mode(uint64_t mode, isa::Pipe pipe = MTE3) {
    line(1);
    Bench::signal(mode, pipe, 5);
    line(2);
    Bench::await(mode, S, 5);
}

TEST_CASE("buffer locks are taken and released in pairs, which may overlap only with those of other ids") {
    Ruled bench;
    const auto with = [&](const std::function<void()>& between) {
        return verdicts(bench.run([&] {
            lock(1, MTE2);
            between();
            lock(5, V, 3, true);
            unlock(6, V, 3, true);
        }));
    };
    CHECK(with([] { lock(2, MTE2, 4), unlock(3, MTE2), unlock(4, MTE2, 4); }).empty());
    CHECK(with([] {}) == Verdicts{"error flag-misuse 1 5"});
    CHECK(with([] { lock(2, MTE2), unlock(3, MTE2), unlock(4, MTE2); }) == Verdicts{"error flag-misuse 1 2"});
    CHECK(with([] { unlock(2, MTE2), unlock(3, MTE2); }) == Verdicts{"error flag-misuse 2 3"});
    CHECK(with([] { unlock(2, MTE2), unlock(3, MTE2, 4); }) == Verdicts{"error flag-misuse 3"});
    CHECK(with([] { unlock(2, MTE3); }) == Verdicts{"error flag-misuse 1 2"});
    CHECK(with([] { unlock(2, MTE2, 3, true); }) == Verdicts{"error flag-misuse 1 2"});
}

TEST_CASE("a lock that is never released is blamed on its own block") {
    Ruled bench;
    const auto program = [] {
        lock(1, V);
        if (Bench::block() != 0) unlock(2, V);
    };
    const model::LaunchReport report = bench.run(program, 9);
    REQUIRE(verdicts(report) == Verdicts{"error flag-misuse 1"});
    CHECK_THAT(report.findings[0].message, Catch::Contains("buffer lock 3 is taken by V and never released"));
}

TEST_CASE("a barrier over all cores hangs if the blocks outnumber them") {
    Ruled bench;
    const auto vector = [] { meet_in_mode(0); };
    CHECK(verdicts(bench.run(vector, 4)).empty());
    const model::LaunchReport report = bench.run(vector, GENERATE(5, 8));
    REQUIRE(verdicts(report) == Verdicts{"error deadlock 2"});
    CHECK_THAT(report.findings[0].message, Catch::Contains("launch at most 4 blocks"));

    const auto cube = [] { meet_in_mode(0, FIX); };
    const auto pair = [] { meet_in_mode(1); };
    CHECK(verdicts(bench.run_mixed(cube, pair, 2)).empty());
    CHECK_THAT(bench.run_mixed(cube, pair, 4).findings.at(0).message, Catch::Contains("launch at most 2 blocks"));
    CHECK(verdicts(bench.run_mixed([] {}, pair, 4)).empty());
}

TEST_CASE("only mode 4 may be set on S") {
    Ruled bench;
    CHECK(verdicts(bench.run([] { meet_in_mode(0, S); }, 2)) == Verdicts{"warning flag-misuse 1"});
    const auto vector = [] {
        if (Bench::sub_block() == 0) meet_in_mode(4, S);
    };
    CHECK(verdicts(bench.run_mixed([] { meet_in_mode(4, S); }, vector)).empty());
}

TEST_CASE("a mode needs a kernel of a type that has it") {
    Ruled bench;
    const auto unmixed = [&](const std::function<void()>& program) {
        return verdicts(
            bench.run_together({{.kernel = "k", .blocks = 2, .vector_program = program, .unmixed = true}})[0]);
    };
    for (const uint64_t mode : {0, 1}) {
        CHECK(verdicts(bench.run([&] { meet_in_mode(mode); }, 2)).empty());
        CHECK(unmixed([&] { meet_in_mode(mode); }) == Verdicts{"warning flag-misuse 1"});
    }
    for (const uint64_t mode : {2, 4})
        CHECK(unmixed([&] { line(1), Bench::signal(mode, MTE3, 0); }) == Verdicts{"error flag-misuse 1"});
}

TEST_CASE("mode 4 with one vector core is a warning where the user calls CrossCoreSetFlag") {
    const auto [file, function, warnings] = GENERATE(table<const char*, const char*, size_t>({
        {"kernel.asc", "CrossCoreSetFlag<4, PIPE_FIX>", 1},
        {"kernel.asc", "set_intra_block", 0},
        {"devkit/impl/adv_api/matmul.h", "CrossCoreSetFlag<4, PIPE_FIX>", 0},
    }));
    const isa::Site caller{file, "caller", nullptr, 1, 1}, call{"sync.h", function, &caller, 1, 1};
    const auto cube = [&] { Bench::go_to(&call), Bench::signal(4, FIX, 0); };
    Ruled bench;
    CHECK(bench.run_together({{"k", 1, [] { Bench::await(4, S, 0); }, cube, 1}})[0].findings.size() == warnings);
}

TEST_CASE("counts that nothing waits for are reported, unless the high-level API leaves them") {
    const auto [file, sets, expected] = GENERATE(table<const char*, int, Verdicts>({
        {"kernel.asc", 15, {"warning flag-misuse 1"}},
        {"kernel.asc", 16, {"warning flag-misuse 1", "error flag-misuse 1"}},
        {"devkit/impl/adv_api/matmul.h", 40, {}},
    }));
    const isa::Site caller{file, "caller", nullptr, 2, 1}, call{"impl/basic_api/sync.h", "NotifyEvent", &caller, 1, 1};
    // Both vector cores get each count, and only the first takes it.
    const auto cube = [&] {
        Bench::go_to(&call);
        for (int set = 0; set < sets; ++set) Bench::signal(2, FIX, 0), Bench::work(100);
    };
    const auto vector = [&] {
        for (int set = 0; set < sets && Bench::sub_block() == 0; ++set) Bench::await(2, S, 0);
    };
    Ruled bench;
    CHECK(verdicts(bench.run_mixed(cube, vector)) == expected);
}

TEST_CASE("a library's own padding is not reported, though a store of nothing else is") {
    const auto [file, writes, findings] = GENERATE(table<const char*, bool, size_t>({
        {"impl/basic_api/core_mng/group_barrier.h", true, 0},
        {"impl/basic_api/core_mng/group_barrier.h", false, 1},
        {"impl/basic_api/data_copy.h", true, 1},
    }));
    const isa::Site site{file, "store", nullptr, 1, 1};
    Bench bench;
    bench.checks.uninitialized = true;
    const auto program = [&] {
        Bench::go_to(&site);
        if (writes) Bench::write_ub(0, std::byte{1});
        bench.store(0, 32);
    };
    CHECK(bench.run(program).findings.size() == findings);
}

TEST_CASE("only a high-level call may read with no flag what its scalar code stored") {
    const auto [file, expected] = GENERATE(table<const char*, Verdicts>({
        {"kernel.asc", {"error race 1"}},
        {"devkit/impl/adv_api/sin.h", {}},
    }));
    const isa::Site site{file, "Sin", nullptr, 1, 1};
    Bench bench;
    bench.checks.race = true;
    const auto program = [&] {
        Bench::go_to(&site);
        Bench::write_ub(0, std::byte{1});
        Bench::vector_copy(256, 0, 32);
    };
    CHECK(verdicts(bench.run(program)) == expected);
}

TEST_CASE("an id may change its mode only once its sets have been waited for") {
    Ruled bench;
    CHECK(verdicts(bench.run([] { meet_in_mode(0), meet_in_mode(1), meet_in_mode(0); }, 4)).empty());
    const auto overlapping = [] {
        line(3);
        Bench::signal(1, MTE3, 5);
        meet_in_mode(0);
        Bench::await(1, S, 5);
    };
    CHECK(verdicts(bench.run(overlapping, 4)) == Verdicts{"error flag-misuse 1 3"});

    // The cube core's count comes first, and so ends the wait of the barrier.
    const auto with_cube_on = [&](uint64_t id) {
        const auto cube = [&] { line(3), Bench::signal(2, FIX, id); };
        return verdicts(bench.run_mixed(cube, [&] { Bench::work(10), meet_in_mode(1), Bench::await(2, S, id); }));
    };
    CHECK(with_cube_on(6).empty());
    CHECK(with_cube_on(5) == Verdicts{"error flag-misuse 1 3"});
}

}  // namespace
}  // namespace davsim::test
