// `davsim diff` and `davsim sweep`, as a user runs them.
#include <boost/algorithm/string/replace.hpp>

#include "tests/tools/report/pump.h"

namespace davsim::test {
namespace {

using Catch::Contains;

void require_status(const CommandResult& result, int status, const std::string& words) {
    CHECK_THAT(result.out + result.err, Contains(words));
    CHECK(result.status == status);
}

TEST_CASE_METHOD(Pump, "diff shows what changed, and fails past its threshold") {
    run("a", 1, 4);
    run("b", 1, 8);
    const double percent = 100.0 * cycles("b") / cycles("a") - 100;
    const CommandResult result = davsim({"diff", "a", "b"});
    require_status(result, 0, fmt::format("+{} (+{:.2f}%)", cycles("b") - cycles("a"), percent));
    CHECK_THAT(result.out, Contains("MTE3 busy") && Contains("  pump.asc:15 ") && !Contains("note:"));
    require_status(davsim({"diff", "a", "b", "--fail-above", std::to_string(percent - 0.01)}), 1,
                   "regression: kernel pump");
    require_status(davsim({"diff", "a/", "b/report.json", "--fail-above", std::to_string(percent + 0.01) + '%'}), 0,
                   "total");
    require_status(davsim({"diff", "b", "a", "--fail-above", "0"}), 0, "(-");

    write("moved/report.json", boost::replace_all_copy(read("a/report.json"), "/tests/tools/", "/other/"));
    require_status(davsim({"diff", "a", "moved", "--fail-above", "0"}), 0, "No line has changed");
    write("renamed/report.json", boost::replace_all_copy(read("b/report.json"), "\"pump\"", "\"pump2\""));
    require_status(davsim({"diff", "a", "renamed"}), 0, "kernel pump2 is only in B");
    require_status(davsim({"diff", "a", "renamed", "--fail-above", "1"}), 1, "regression: the whole run");

    run("plain", 1, 4, {"--no-profile", "--set", "gm_to_ub.latency=999"});
    require_status(davsim({"diff", "a", "plain"}), 0, "B has no profile");
    require_status(davsim({"diff", "a", "plain"}), 0, "the configs differ: gm_to_ub.latency is ");
}

TEST_CASE_METHOD(Pump, "diff counts a repeated launch's lines again") {
    davsim({"run", "--report", "twice", SCRIPTED_HOST, "open", "store=1", "store=1"});
    nlohmann::json both = report("twice");
    REQUIRE(!both["launches"][1].contains("profile"));
    both["launches"][1] = both["launches"][0];
    write("both/report.json", both.dump());
    require_status(davsim({"diff", "twice", "both"}), 0, "No line has changed");
}

TEST_CASE_METHOD(Pump, "diff takes neither a failed run for a fast one, nor bad input") {
    run("a", 1, 4);
    write_case(1, "1", "256");
    davsim({"run", "c.toml", "--report", "wrong"});
    require_status(davsim({"diff", "a", "wrong", "--fail-above", "5"}), 1, "regression: B ended with status 1");
    require_status(davsim({"diff", "wrong", "a", "--fail-above", "5"}), 2, "no baseline");

    run("untimed", 1, 4, {"--skip", "timing"});
    require_status(davsim({"diff", "a", "untimed", "--fail-above", "5"}), 2, "'untimed' skipped timing");
    require_status(davsim({"diff", "untimed", "a", "--fail-above", "5"}), 2, "'untimed' skipped timing");
    require_status(davsim({"diff", "a", "untimed"}), 0, "note: B skipped timing");

    write("cut/report.json", read("a/report.json").substr(0, 500));
    write("other/report.json", "{}");
    davsim({"run", "--report", "none", "true"});
    require_status(davsim({"diff", "a", "cut"}), 2, "'cut/report.json' is not a report");
    require_status(davsim({"diff", "other", "a"}), 2, "'other/report.json' is not a report");
    require_status(davsim({"diff", "a", "none"}), 2, "launched no kernel");
    require_status(davsim({"diff", "a", "missing"}), 2, "cannot read 'missing'");
    require_status(davsim({"diff", "a"}), 2, "two report folders");
    for (const std::string percent : {"nan", "-1", "2,5"})
        require_status(davsim({"diff", "a", "a", "--fail-above=" + percent}), 2, "expected a percentage");
    require_status(davsim({"diff", "--help"}), 0, "Examples:");
}

TEST_CASE_METHOD(Pump, "sweep ranks the correct variants, and explains the others") {
    write_case(1, "'${rounds}'", "'${bytes}'", "[matrix]\nbytes = [256, 512]\nrounds = [6, 2]");
    const CommandResult result = davsim({"sweep", "c.toml", "--csv", "r.csv", "--report", "out", "-j2"});
    require_status(result, 0, "2 of 4 variants are correct; the fastest is 4: bytes=512 rounds=2");
    CHECK_THAT(result.out, Contains("  2: bytes=256 rounds=2: wrong data: 512 of 1024 in y"));
    CHECK_THAT(read("r.csv"), Contains(fmt::format("reason\n1,4,bytes=512 rounds=2,{},", cycles("out/4"))) &&
                                  Contains(fmt::format("\n2,3,bytes=512 rounds=6,{},", cycles("out/3"))) &&
                                  Contains("\n,1,bytes=256 rounds=6,,,wrong data"));
    CHECK(has("out/4/trace.json"));

    write_case(1, "1", "'${bytes}'", "[matrix]\nbytes = [1024, -1]");
    const CommandResult none = davsim({"sweep", "c.toml", "--report", "out"});
    require_status(none, 1, "0 of 2 variants are correct");
    CHECK_THAT(none.out, Contains("1: bytes=1024: error: ") && Contains("2: bytes=-1: bad input: c.toml:"));
    CHECK((!has("out/2") && !has("out/4")));

    write_case(1, "1");
    require_status(davsim({"sweep", "c.toml"}), 2, "no [matrix]");
    require_status(davsim({"sweep", "--csv", "c.toml", "c.toml"}), 2, "expected the name of a CSV file");
    require_status(davsim({"sweep", "missing.toml"}), 2, "missing.toml");
    require_status(davsim({"sweep", "--help"}), 0, "Examples:");
}

}  // namespace
}  // namespace davsim::test
