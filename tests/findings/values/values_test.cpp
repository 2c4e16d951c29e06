// A wrapped integer or an unset variable is reported at its lines once it is used, and correct code is not.
#include <algorithm>
#include <catch2/catch.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/support/command.h"

using namespace davsim::test;
using nlohmann::json;

namespace {

struct Mistake {
    std::string name, kind, phrase;
};

struct Run {
    CommandResult result;
    std::vector<json> warnings;
};

Run run_twin(const std::string& name, const std::string& form, const std::string& checks = "all") {
    const ScratchFolder folder;
    Run run{run_command({"env", "DAVSIM_CHECKS=" + checks, davsim_command(), "run", "--report", ".", VALUES_PROGRAM,
                         name, form},
                        folder),
            {}};
    const json report = json::parse(folder.read("report.json"));
    for (const json& finding : report["findings"]) {
        if (finding["severity"] == "warning") run.warnings.push_back(finding);
    }
    return run;
}

std::set<int> marked_lines(const std::string& name) {
    std::set<int> lines;
    std::ifstream source(VALUES_SOURCE);
    std::string text;
    for (int number = 1; std::getline(source, text); ++number) {
        if (text.ends_with("// @" + name)) lines.insert(number);
    }
    return lines;
}

std::set<int> named_lines(const json& finding) {
    std::set<int> lines;
    for (const json& site : finding["sites"]) {
        for (const json& frame : site["frames"]) {
            if (frame["file"] == VALUES_SOURCE) lines.insert(frame["line"].get<int>());
        }
    }
    return lines;
}

}  // namespace

TEST_CASE("a wrapped or unset value that is used gets a warning with its lines") {
    const Mistake mistake = GENERATE(values<Mistake>({
        {"narrowed_length", "overflow", "65600 is narrowed to 16 bits, which leaves 64"},
        {"narrowed_constant", "overflow", "65600 is narrowed to 16 bits"},
        {"narrowed_repeats", "overflow", "leaves 1; that decides how often a loop repeats"},
        {"signed_offset", "overflow", "3221225472 does not fit a signed 32-bit integer, and wraps to -1073741824"},
        {"narrowed_to_signed", "overflow", "narrowed to 32 bits, which leaves -1073741824"},
        {"unsigned_offset", "overflow", "4294967296 does not fit an unsigned 32-bit integer, and wraps to 0"},
        {"length_below_zero", "overflow", "-64 does not fit an unsigned 32-bit integer"},
        {"narrowed_lanes", "overflow", "320 is narrowed to 8 bits"},
        {"narrowed_argument", "overflow", "257 is narrowed to 8 bits"},
        {"unset_member", "uninitialized", "the address of a scalar access"},
        {"unset_element", "uninitialized", "decides a branch"},
        {"unset_sum", "uninitialized", "a value that scalar code stores"},
        {"unset_field", "uninitialized", "a length or a count of an instruction"},
    }));
    const Run run = run_twin(mistake.name, "faulty");
    CAPTURE(mistake.name, run.result.err);
    const auto finding = std::ranges::find_if(run.warnings, [&](const json& each) {
        return each["message"].get<std::string>().find(mistake.phrase) != std::string::npos;
    });
    REQUIRE(finding != run.warnings.end());
    CHECK((*finding)["kind"] == mistake.kind);
    const std::set<int> marked = marked_lines(mistake.name);
    REQUIRE_FALSE(marked.empty());
    CHECK(std::ranges::includes(named_lines(*finding), marked));
}

TEST_CASE("values that are right, or wrap on purpose, get no finding") {
    std::istringstream names(run_command({VALUES_PROGRAM}, ScratchFolder()).out);
    int count = 0;
    for (std::string name; names >> name; ++count) {
        const Run run = run_twin(name, "corrected");
        CAPTURE(name, run.result.err);
        CHECK(run.result.status == 0);
        CHECK(run.warnings.empty());
        CHECK(run.result.out == "right\n");
    }
    CHECK(count > 0);
}

TEST_CASE("wrapped and unset values each follow their own check") {
    CHECK(run_twin("narrowed_length", "faulty", "overflow").warnings.size() == 1);
    CHECK(run_twin("narrowed_length", "faulty", "uninitialized").warnings.empty());
    CHECK(run_twin("unset_sum", "faulty", "uninitialized").warnings.size() == 1);
    CHECK(run_twin("unset_sum", "faulty", "overflow").warnings.empty());
}
