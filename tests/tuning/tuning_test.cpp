// Follows docs/tuning.md: each step is advice from the report before it, and gains what that predicts.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"

namespace davsim::test {
namespace {

using nlohmann::json;

// The program fails if a byte differs from its reference, and davsim if there is an error.
json launch_of(int step) {
    const ScratchFolder folder;
    const CommandResult result =
        run_command({davsim_command(), "run", "--report", "out", TUNING, "--step", std::to_string(step)}, folder);
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
    return json::parse(folder.read("out/report.json")).at("launches").at(0);
}

json advice_of(const json& launch, const std::string& kind) {
    for (const json& advice : launch.at("profile").at("advice")) {
        if (advice.at("kind") == kind) return advice;
    }
    return {};
}

TEST_CASE("each step of the tutorial gains what the report predicts, within a quarter") {
    const std::vector<std::pair<std::string, std::string>> steps{{"bank-conflict", "a stride of 65 blocks"},
                                                                 {"single-buffering", "two of each buffer"},
                                                                 {"idle-cores", "over 64 blocks"}};
    int step = 1;
    json before = launch_of(step);
    CHECK(before.at("profile").at("bound").at("resource") == "MTE2");
    CHECK(before.at("profile").at("bound").at("share") == Approx(0.55).margin(0.01));
    for (const auto& [kind, change] : steps) {
        INFO(kind);
        const json advice = advice_of(before, kind);
        REQUIRE(advice.is_object());
        CHECK_THAT(advice.at("message").get<std::string>(), Catch::Contains(change));
        CHECK_THAT(advice.at("file").get<std::string>(), Catch::EndsWith("tuning.asc"));

        const json after = launch_of(++step);
        const double cycles = before.at("cycles");
        const double predicted = cycles - advice.at("predicted_cycles").get<double>();
        const double measured = cycles - after.at("cycles").get<double>();
        CHECK(predicted > cycles / 10);
        CHECK(std::abs(measured - predicted) <= predicted / 4);
        CHECK(advice_of(after, kind).is_null());
        before = after;
    }
    CHECK(before.at("profile").at("advice").empty());
}

}  // namespace
}  // namespace davsim::test
