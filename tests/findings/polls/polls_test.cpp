// What only looks like a poll, a runaway or a use of unwritten bytes is told from the real thing.
#include <catch2/catch.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/command.h"

using namespace davsim::test;
using nlohmann::json;

namespace {

constexpr uint64_t kLowLimit = 500'000;

json run_loop_twin(const std::string& name, const std::string& form, bool low_limits = false) {
    const ScratchFolder folder;
    std::vector<std::string> command = {davsim_command(), "run", "--report", ".", "--no-profile"};
    if (low_limits) {
        // The twins' loops are sized for loads of this latency.
        command.insert(command.end(), {"--set", "limits.block_cycles=" + std::to_string(kLowLimit), "--set",
                                       "limits.loop_iterations=20000", "--set", "gm_to_ub.latency=320"});
    }
    command.insert(command.end(), {LOOPS_PROGRAM, name, form});
    const CommandResult result = run_command(command, folder);
    if (form == "corrected") {
        CAPTURE(result.err);
        CHECK(result.out == "right\n");
        CHECK(json::parse(folder.read("report.json"))["findings"].empty());
    }
    return json::parse(folder.read("report.json"));
}

json only_error(const json& report, const std::string& kind) {
    CAPTURE(report["findings"]);
    REQUIRE(report["findings"].size() == 1);
    CHECK(report["findings"][0]["kind"] == kind);
    CHECK(report["findings"][0]["severity"] == "error");
    return report["findings"][0];
}

int line_marked(const std::string& name) {
    std::ifstream source(LOOPS_SOURCE);
    int number = 1;
    for (std::string text; std::getline(source, text) && !text.ends_with("// @" + name);) ++number;
    return number;
}

}  // namespace

TEST_CASE("a loop that data may end early hides no race") {
    const std::string name = GENERATE("early_exit", "exit_on_the_data");
    CAPTURE(name);
    const json race = only_error(run_loop_twin(name, "faulty"), "race");
    std::set<int> lines;
    for (const json& site : race["sites"]) {
        for (const json& frame : site["frames"]) lines.insert(frame["line"].get<int>());
    }
    CHECK(lines.contains(line_marked(name)));
    run_loop_twin(name, "corrected");
}

TEST_CASE("a kernel may pass the limits for as long as it makes progress") {
    const std::string name = GENERATE("counter_too_narrow", "bound_below_zero", "endless_around_counted",
                                      "walk_to_a_mark", "wait_for_a_long_worker");
    CAPTURE(name);
    only_error(run_loop_twin(name, "faulty", true), "runaway");
    CHECK(run_loop_twin(name, "corrected", true)["launches"][0]["cycles"].get<uint64_t>() > kLowLimit);
}

TEST_CASE("a long kernel needs no setting") {
    CHECK(run_loop_twin("past_the_default_limits", "corrected")["launches"][0]["cycles"].get<uint64_t>() > 100'000'000);
}

TEST_CASE("unwritten bytes count unless the other operand decides the result") {
    const std::string name =
        GENERATE("times_a_scalar", "times_a_register", "float_times_zero", "and_with_zero", "or_with_ones");
    CAPTURE(name);
    only_error(run_loop_twin(name, "faulty"), "uninitialized");
    run_loop_twin(name, "corrected");
}

TEST_CASE("cores that only poll share the limit") {
    const json report = run_loop_twin("all_cores_wait", "faulty", true);
    CHECK_THAT(only_error(report, "runaway")["message"], Catch::Contains("still polling"));
    CHECK(report["launches"][0]["cycles"].get<uint64_t>() < kLowLimit / 2);
    // One of them works for longer than their share, in a way that is no progress.
    CHECK(run_loop_twin("all_cores_wait", "corrected", true)["launches"][0]["cycles"].get<uint64_t>() > kLowLimit / 2);
}

TEST_CASE("waits with a time-out may all run out") {
    CHECK(run_loop_twin("all_cores_time_out", "corrected", true)["launches"][0]["cycles"].get<uint64_t>() >
          kLowLimit / 2);
}
