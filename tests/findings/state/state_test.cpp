// State that is left behind, and saturation that CTRL overrides: each mistake is named, and each correction is clean.
#include <algorithm>
#include <catch2/catch.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/command.h"

using namespace davsim::test;
using nlohmann::json;

namespace {

struct StateMistake {
    std::string name, phrase;
    std::string kind = "stale-state";
};

const std::vector<StateMistake>& state_mistakes() {
    static const std::vector<StateMistake> all = {
        {"atomic_left_on", "the atomic mode (CTRL[8:6]), which an earlier block of kernel accumulate"},
        {"unrelated_bit_set", "the atomic mode"},
        {"saved_and_restored", "the atomic mode"},
        {"later_block", "an earlier block of kernel turn_on_at_end"},
        {"operation_left", "the atomic operation"},
        {"hf32_left_on", "the Mmad relies on the HF32 mode"},
        {"fixpipe_saturates", "the Fixpipe to GM relies on the saturation of floats"},
        {"loop_mode_left", "the loop mode of copies into UB"},
        {"saturation_left_on", "vadd.s32 relies on the saturation of integers"},
        {"mask_mode_left", "relies on the mask mode"},
        {"mask_left", "relies on the vector mask"},

        {"bits_as_count", "takes the mask 0xffffffffffffffff for a number of elements"},
        {"few_bits_as_count", "takes its mask of bits for a number of elements"},
        {"repeats_ignored", "works on 64 elements in all, and not on 4 repeats"},
        {"lanes_as_count", "takes the mask 0xf for a number of elements"},
        {"count_as_bits", "takes the count of 100 elements for a mask of bits"},
        {"count_overruns", "goes too far"},
        {"short_mask_stays", "may leave bytes unwritten"},

        {"saturation_ignored", "vcvt.f32.f16 asks to saturate", "ignored-argument"},
        {"wrap_ignored", "vcvt.f32.s16 asks not to saturate", "ignored-argument"},
        {"late_overflow", "become infinite", "ignored-argument"},
    };
    return all;
}

json report_of(const std::string& name, const std::string& form) {
    const ScratchFolder folder;
    run_command({davsim_command(), "run", "--report", ".", "--set", "limits.vector_function_instructions=10000",
                 STATE_PROGRAM, name, form},
                folder);
    return json::parse(folder.read("report.json"));
}

std::set<int> marked_lines(const std::string& name) {
    std::set<int> lines;
    std::ifstream source(STATE_SOURCE);
    std::string text;
    for (int number = 1; std::getline(source, text); ++number) {
        if ((text + ' ').find(" @" + name + ' ') != std::string::npos) lines.insert(number);
    }
    return lines;
}

std::set<int> named_lines(const json& finding) {
    std::set<int> lines;
    for (const json& site : finding["sites"]) {
        for (const json& frame : site["frames"]) {
            if (frame["file"] == STATE_SOURCE) lines.insert(frame["line"].get<int>());
        }
    }
    return lines;
}

}  // namespace

TEST_CASE("a misuse of a core's state gets a warning with its cause and its lines") {
    const StateMistake mistake = GENERATE(from_range(state_mistakes()));
    const json findings = report_of(mistake.name, "faulty")["findings"];
    const std::set<int> marked = marked_lines(mistake.name);
    CAPTURE(mistake.name, marked, findings);
    REQUIRE_FALSE(marked.empty());
    CHECK(std::ranges::any_of(findings, [&](const json& finding) {
        return finding["kind"] == mistake.kind && finding["severity"] == "warning" &&
               finding["message"].get<std::string>().find(mistake.phrase) != std::string::npos &&
               std::ranges::includes(named_lines(finding), marked);
    }));
}

TEST_CASE("a kernel that sets the state it needs, or whose values do not overflow, gets no finding") {
    const StateMistake mistake = GENERATE(from_range(state_mistakes()));
    const json report = report_of(mistake.name, "corrected");
    CAPTURE(mistake.name);
    CHECK_FALSE(report["launches"].empty());
    CHECK(report["findings"] == json::array());
}

TEST_CASE("the mask is not blamed for an input that was never written") {
    const json findings = report_of("unwritten_input", "faulty")["findings"];
    REQUIRE(findings.size() == 1);
    CHECK(findings[0]["kind"] == "uninitialized");
}
