// Each faulty twin gets the finding that names its mistake and its lines, and each corrected twin gets none.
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
    std::string name, kind, severity, phrase;
    std::set<std::string> other_kinds = {};  // that follow from it, as when a read wins its race with the first write
};

const std::vector<Mistake>& mistakes() {
    static const std::vector<Mistake> all = {
        {"store_then_load", "race", "error", "mem_bar(VST_VLD)"},
        {"fill_races_load", "race", "error", "wait_flag(PIPE_V, PIPE_MTE2"},
        {"scale_stores_overrun", "race", "error", "128 bytes of UB from 0x180"},
        {"flag_from_wrong_pipe", "race", "error", "wait_flag(PIPE_V, PIPE_MTE3"},
        {"scalar_reads_maximum", "race", "error", "wait_flag(PIPE_V, PIPE_S", {"uninitialized"}},
        {"hazard_through_gm", "race", "error", "MTE3 writes 256 bytes of GM"},
        {"scalar_store_without_flag", "race", "error", "wait_flag(PIPE_S, PIPE_MTE3"},
        {"two_loads_to_one_place", "race", "error", "pipe_barrier(PIPE_MTE2)"},

        {"l1_refilled_early", "race", "error", "wait_flag(PIPE_MTE1, PIPE_MTE2"},
        {"small_mmads", "race", "error", "pipe_barrier(PIPE_M)"},
        {"small_mmads_under_unit_flags", "race", "warning", "pipe_barrier(PIPE_M)"},
        {"no_unit_flags", "race", "error", "wait_flag(PIPE_M, PIPE_FIX", {"uninitialized"}},
        {"fixpipe_parameters", "race", "error", "pipe_barrier(PIPE_FIX)"},

        {"event_id_out_of_range", "flag-misuse", "error", "would take it for id 1"},
        {"id_shared_with_library", "flag-misuse", "error", "flag 0 from MTE2 to V is set again"},
        {"pipe_waits_on_itself", "flag-misuse", "error", "V waits for a flag from itself"},
        {"wait_hoisted_from_condition", "deadlock", "error", "sets so far: 3; this is wait 4"},
        {"pipe_of_other_core", "illegal-instruction", "error", "no PIPE_FIX; its pipes are"},
        {"circle_of_pipes", "deadlock", "error", "in a circle"},
        {"flag_left_set", "flag-misuse", "warning", "flag 0 from MTE3 to MTE2 is still set"},

        {"wait_on_wrong_pipe", "race", "error", "holds back no pipe but its own"},
        {"credits_counted_twice", "race", "error", "FIX of core0.cubecore0 writes", {"flag-misuse"}},
        {"drain_off_by_one", "deadlock", "error", "core0.veccore0 has already exited"},
        {"circle_of_cores", "deadlock", "error", "in a circle"},
        {"counter_past_15", "flag-misuse", "error", "15 counts"},
        {"count_left", "flag-misuse", "warning", "has a count left on core0.veccore0"},
        {"barrier_in_unmixed_kernel", "flag-misuse", "warning", "declare it __mix__(0, 1)"},
        {"mailbox_not_polled", "race", "error", "4 bytes of the scalar buffer"},
        {"blocks_overlap", "race", "error", "4 bytes of GM from offset 252"},
        {"no_dcci_after_store", "race", "warning", "dcci after the store"},
        {"no_dcci_before_read", "race", "warning", "dcci before the read"},
        {"line_shared_by_luck", "race", "error", "64 bytes of its own"},
        {"no_dcci_before_copy", "race", "warning", "MTE2 reads 4 bytes of GM"},
        {"shared_cache_line", "race", "error", "64 bytes of its own"},

        {"sum_started_late", "race", "error", "atomically updates"},
        {"sum_never_started", "uninitialized", "error", "give it a starting value"},
        {"count_ahead_of_sum", "race", "error", "atomically updates"},
        {"copy_without_dsb", "race", "error", "wait_flag(PIPE_S, PIPE_MTE2"},
        {"dci_drops_store", "race", "warning", "that store would be lost"},

        {"column_misaligned", "misaligned", "error", "0x4, which must be a multiple of 32"},
        {"reserved_top_of_ub", "out-of-bounds", "warning", "from 0x3e000 are reserved"},
        {"overrun_at_run_time", "out-of-bounds", "error", "0x7a000, but UB ends at 0x40000"},
        {"unrolling_exhausts_ub", "out-of-bounds", "error", "from 0x40000, but UB ends"},
        {"rounding_bytes", "out-of-bounds", "warning", "allocation of 244 bytes"},
        {"freed_allocation", "out-of-bounds", "error", "has been freed"},

        {"unwritten_ub_computed", "uninitialized", "error", "computed from UB"},
        {"unwritten_ub_copied", "uninitialized", "warning", "a copy of UB"},
        {"unwritten_ub_to_scalar", "uninitialized", "error", "scalar code reads UB"},
        {"cleared_by_subtraction", "uninitialized", "error", "computed from UB"},
        {"unwritten_gm", "uninitialized", "error", "computed from GM"},
        {"unwritten_register", "uninitialized", "error", "computed from a register"},
    };
    return all;
}

struct Run {
    CommandResult result;
    json report;
    std::string y;
};

Run run_twin(const std::string& name, const std::string& form, const std::string& checks = "all",
             const std::string& program = TWINS_PROGRAM) {
    const ScratchFolder folder;
    CommandResult result = run_command(
        {"env", "DAVSIM_CHECKS=" + checks, davsim_command(), "run", "--report", ".", program, name, form}, folder);
    return {std::move(result), json::parse(folder.read("report.json")), folder.read("y.bin")};
}

std::vector<std::string> all_names() {
    std::istringstream lines(run_command({TWINS_PROGRAM}, ScratchFolder()).out);
    return {std::istream_iterator<std::string>(lines), {}};
}

// Places are "file:line".
std::set<std::string> marked_places(const std::string& name) {
    std::set<std::string> places;
    for (const auto& file : std::filesystem::directory_iterator(TWINS_FOLDER)) {
        std::ifstream source(file.path());
        std::string text;
        for (int number = 1; std::getline(source, text); ++number) {
            if (text.ends_with("// @" + name)) places.insert(file.path().string() + ":" + std::to_string(number));
        }
    }
    return places;
}

std::set<std::string> named_places(const json& finding) {
    std::set<std::string> places;
    for (const json& site : finding["sites"]) {
        for (const json& frame : site["frames"])
            places.insert(frame["file"].get<std::string>() + ":" + frame["line"].dump());
    }
    return places;
}

// A kernel gets none once the checks have found an error.
json without_advice(json launch) {
    if (launch.contains("profile") && launch["profile"].is_object()) {
        launch["profile"].erase("advice");
        launch["profile"].erase("left_out");
    }
    return launch;
}

void check_found(const Run& run, const Mistake& mistake) {
    CAPTURE(mistake.name, run.result.err);
    CHECK(run.result.status == (mistake.severity == "error" ? 3 : 0));
    const std::set<std::string> marked = marked_places(mistake.name);
    REQUIRE_FALSE(marked.empty());

    bool found = false;
    std::set<std::string> other_kinds;
    for (const json& finding : run.report["findings"]) {
        if (finding["kind"] != mistake.kind) {
            other_kinds.insert(finding["kind"].get<std::string>());
            continue;
        }
        CHECK(finding["severity"] == mistake.severity);
        found |= finding["message"].get<std::string>().find(mistake.phrase) != std::string::npos &&
                 std::ranges::includes(named_places(finding), marked);
    }
    CAPTURE(mistake.kind, mistake.phrase, marked);
    CHECK(found);
    CHECK(other_kinds == mistake.other_kinds);
}

void check_quiet(const Run& run) {
    CAPTURE(run.result.err);
    CHECK(run.result.status == 0);
    CHECK(run.report["findings"].empty());
    CHECK(run.result.out == "right\n");
}

}  // namespace

TEST_CASE("a faulty twin gets a finding with its cause and its lines") {
    const Mistake mistake = GENERATE(from_range(mistakes()));
    check_found(run_twin(mistake.name, "faulty"), mistake);
}

TEST_CASE("a correct kernel gets no finding, and gives the right values") {
    const std::vector<std::string> names = all_names();
    REQUIRE(names.size() > mistakes().size());
    for (const std::string& name : names) {
        CAPTURE(name);
        check_quiet(run_twin(name, "corrected"));
    }
}

TEST_CASE("turning the checks off changes no byte and no cycle") {
    const std::string form = GENERATE("faulty", "corrected");
    for (const std::string& name : all_names()) {
        CAPTURE(name, form);
        const Run on = run_twin(name, form), off = run_twin(name, form, "off");
        REQUIRE(off.report["checks"].empty());
        REQUIRE(on.report["launches"].size() == 1);
        CHECK(without_advice(off.report["launches"][0]) == without_advice(on.report["launches"][0]));
        CHECK(off.y == on.y);
        for (const json& finding : off.report["findings"]) CHECK(finding["fatal"] == true);
    }
}

TEST_CASE("a hazard that a loop repeats is one finding with a count") {
    const json findings = run_twin("store_then_load", "faulty").report["findings"];
    REQUIRE(findings.size() == 1);
    CHECK(findings[0]["count"] == 4);
}

TEST_CASE("an accessor needs a flag only when automatic synchronisation is off") {
    check_quiet(run_twin("accessor", "faulty"));

    const ScratchFolder folder;
    const std::string sources = TWINS_FOLDER, program = folder.path() / "manual";
    const CommandResult build = run_command({davsim_command(), "cc", "--cce-auto-sync=off", "-I" + sources + "/../..",
                                             sources + "/accessors.asc", sources + "/main.asc", "-o", program},
                                            folder);
    INFO(build.err);
    REQUIRE(build.status == 0);
    check_found(run_twin("accessor", "faulty", "all", program),
                {"accessor", "race", "error", "--cce-auto-sync", {"uninitialized"}});
    check_quiet(run_twin("accessor", "corrected", "all", program));
}
