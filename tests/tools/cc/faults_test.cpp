// Each mistake in faults.asc ends with status 3 and a finding that names its cause and its lines.
#include <catch2/catch.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/command.h"

using namespace davsim::test;

namespace {

std::set<int> marked_lines(const std::string& name) {
    std::ifstream source(FAULTS_SOURCE);
    std::set<int> lines;
    std::string text;
    for (int number = 1; std::getline(source, text); ++number) {
        if (text.ends_with("// @" + name)) lines.insert(number);
    }
    return lines;
}

}  // namespace

TEST_CASE("a mistake in a kernel is a finding with its cause and its lines") {
    const auto [name, kind, pipe, cause] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"copy_past_ub", "out-of-bounds", "MTE2", "UB ends at 0x40000"},
        {"copy_past_gm", "out-of-bounds", "MTE2", "offset 32 of an allocation of 1024 bytes"},
        {"copy_from_null", "out-of-bounds", "MTE2", "in no allocation"},
        {"endless_copy", "runaway", "MTE2", "limits.block_cycles"},
        {"oversized_copy", "unsupported", "S", "more than 64 GiB"},
        {"register_past_ub", "out-of-bounds", "V", "vlds"},
        {"misaligned_register", "misaligned", "V", "vlds"},
        {"scalar_before_gm", "out-of-bounds", "S", "offset -4"},
        {"scalar_past_ub", "out-of-bounds", "S", "UB ends at"},
        {"wild_pointer", "out-of-bounds", "S", "0x123450"},
        {"past_local_array", "out-of-bounds", "S", "outside a local or global variable"},
        {"wait_without_set", "deadlock", "MTE2", "flag 1 from V"},
        {"scalar_waits", "deadlock", "S", "flag 0 from MTE3"},
        {"large_event_id", "flag-misuse", "S", "event id 8"},
        {"foreign_pipe", "illegal-instruction", "S", "PIPE_FIX"},
        {"endless_loop", "runaway", "S", "limits.loop_iterations"},
        {"endless_poll", "runaway", "S", "limits.loop_iterations"},
        {"endless_vector_loop", "runaway", "S", "limits.vector_function_instructions"},
        {"endless_recursion", "runaway", "S", "stack overflows"},
        {"large_array", "runaway", "S", "overflows at an array of 1073741824 elements"},
        {"many_arrays", "runaway", "S", "overflows at an array of 4096 elements"},
        {"fault_in_recursion", "out-of-bounds", "S", "offset 4096"},
        {"divide_by_zero", "trap", "S", "division"},
        {"failed_assertion", "trap", "S", "assertion"},
        {"unimplemented", "unsupported", "S", "get_status"},
        {"dump_past_ub", "out-of-bounds", "S", "UB ends at"},
        {"dump_of_other_core", "illegal-instruction", "S", "cannot dump L1"},
        {"dump_past_register", "out-of-bounds", "S", "260 bytes of a register"},
        {"stray_register_dump", "illegal-instruction", "S", "only a vector function"},
        {"older_sum_register", "unsupported", "S", "get_acc_val"},
        {"older_count_register", "unsupported", "S", "get_rsvd_cnt"},
        {"older_image_register", "unsupported", "S", "set_aipp_spr_9"},
        {"older_broadcast", "unsupported", "S", "broadcast_ub_to_cc"},
        {"unimplemented_type", "unsupported", "V", "vexp.s8"},
        {"outside_vector_function", "illegal-instruction", "S", "__VEC_SCOPE__"},
        {"register_outlives_function", "illegal-instruction", "S", "earlier vector function"},
    }));
    CAPTURE(name);
    const ScratchFolder folder;
    const CommandResult run = run_command({davsim_command(), "run", "--report", ".", FAULTS_PROGRAM, name}, folder);
    CAPTURE(run.err);
    REQUIRE(run.status == 3);

    const nlohmann::json findings = nlohmann::json::parse(folder.read("report.json"))["findings"];
    REQUIRE(findings.size() == 1);
    CHECK(findings[0]["kind"] == kind);
    CHECK_THAT(findings[0]["message"], Catch::Contains(cause));
    CHECK(findings[0]["sites"][0]["pipe"] == pipe);

    std::set<int> named;
    for (const nlohmann::json& frame : findings[0]["sites"][0]["frames"]) {
        CHECK(frame["file"] == FAULTS_SOURCE);
        named.insert(frame["line"].get<int>());
    }
    const std::set<int> marked = marked_lines(name);
    REQUIRE_FALSE(marked.empty());
    CHECK_THAT(run.err, Catch::Contains(findings[0]["sites"][0]["frames"][0]["line"].dump() + " | "));
    for (const int line : marked) {
        CHECK(named.contains(line));
        CHECK_THAT(run.err, Catch::Contains("faults.asc:" + std::to_string(line)));
    }
}
