// Each kernel that misuses a buffer gets the finding that names its mistake and its lines, and its correction gets
// none.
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
};

const std::vector<Mistake>& mistakes() {
    static const std::vector<Mistake> all = {
        {"count_past_buffer", "out-of-bounds", "error", "4 bytes past the end of its buffer of 256 bytes at 0x300"},
        {"read_past_buffer", "out-of-bounds", "error", "V reads UB from 0x320 up to 0x420"},
        {"overread_summed", "out-of-bounds", "error", "32 bytes past the end of its buffer of 256 bytes at 0x0"},
        {"overread_in_scalar_code", "out-of-bounds", "error", "V reads UB from 0x20 up to 0x120"},
        {"overread_as_index", "out-of-bounds", "error", "V reads UB from 0x20 up to 0x120"},
        {"pointer_past_buffer", "out-of-bounds", "error", "runs into the buffer of 256 bytes at 0x400"},
        {"compared_past_buffer", "out-of-bounds", "error", "which is 4 bytes past the end"},
        {"element_past_buffer", "out-of-bounds", "error", "scalar code reaches UB from 0x400"},
        {"ping_pong_past_the_end", "out-of-bounds", "error",
         "128 bytes past the end of its buffer of 256 bytes at 0x0"},
        {"part_into_part", "out-of-bounds", "error", "runs into the tensor of 64 bytes at 0x340"},
        {"placed_into_placed", "out-of-bounds", "error", "its tensor of 128 bytes at 0x0"},
        {"narrow_rows", "out-of-bounds", "error", "up to 0x500, which is 256 bytes past the end"},
        {"valid_shape", "out-of-bounds", "error", "a tile of 2 x 64 has a valid shape of 3 x 64"},
        {"tile_in_reserved_ub", "out-of-bounds", "warning", "are reserved"},
        {"scratch_in_reserved_ub", "out-of-bounds", "warning", "S writes UB up to 0x3e004"},

        {"queued_twice", "queue-misuse", "error", "already in the queue"},
        {"freed_twice", "queue-misuse", "error", "already been freed"},
        {"used_after_free", "queue-misuse", "error", "V uses a buffer in UB after FreeTensor"},
        {"pointer_used_after_free", "queue-misuse", "error", "V uses a buffer in UB after FreeTensor"},
        {"freed_output_read", "queue-misuse", "warning", "V reads a buffer in UB after FreeTensor"},
        {"freed_output_written", "queue-misuse", "error", "V uses a buffer in UB after FreeTensor"},
        {"freed_output_stored", "queue-misuse", "error", "MTE3 uses a buffer in UB after FreeTensor"},
        {"freed_element_read", "queue-misuse", "warning", "scalar code reads a buffer in UB after FreeTensor"},
        {"freed_element_written", "queue-misuse", "error", "scalar code uses a buffer in UB after FreeTensor"},
        {"leak", "queue-misuse", "warning", "never given back"},
        {"leaks_empty_the_queue", "queue-misuse", "error", "all the buffers of its queue in use"},

        {"short_tile_in_queue", "uninitialized", "warning", "128 bytes of UB that are computed from stale bytes"},
        {"sum_in_fresh_buffer", "uninitialized", "warning", "when its queue handed it out"},
        {"short_load", "uninitialized", "warning", "an earlier and longer load"},
        {"nothing_written", "uninitialized", "error", "none of the bytes that it stores was written"},
        {"padding_stored", "uninitialized", "warning", "harmless if they are padding"},

        {"dropped_tail", "ignored-argument", "warning", "drops the last 4 of its 12 elements"},
        {"length_in_elements", "ignored-argument", "error", "blockLen is 13"},
        {"wide_pad_value", "ignored-argument", "error", "must be 0 for elements of 64 bits"},
    };
    return all;
}

json findings_of(const std::string& name, const std::string& form, const std::string& checks = "all") {
    const ScratchFolder folder;
    run_command({davsim_command(), "run", "--checks", checks, "--report", ".", BUFFER_TWINS, name, form}, folder);
    const json report = json::parse(folder.read("report.json"));
    REQUIRE(report["launches"].size() == 1);
    return report["findings"];
}

std::set<int> marked_lines(const std::string& name) {
    std::set<int> lines;
    std::ifstream source(BUFFER_SOURCE);
    std::string text;
    for (int number = 1; std::getline(source, text); ++number) {
        if ((text + " ").find("@" + name + " ") != std::string::npos) lines.insert(number);
    }
    return lines;
}

std::set<int> named_lines(const json& finding) {
    std::set<int> lines;
    for (const json& site : finding["sites"]) {
        for (const json& frame : site["frames"]) {
            if (frame["file"] == BUFFER_SOURCE) lines.insert(frame["line"].get<int>());
        }
    }
    return lines;
}

}  // namespace

TEST_CASE("a misused buffer gets a finding with its cause and its lines") {
    const Mistake mistake = GENERATE(from_range(mistakes()));
    const json findings = findings_of(mistake.name, "faulty");
    const std::set<int> marked = marked_lines(mistake.name);
    CAPTURE(mistake.name, marked, findings.dump());
    REQUIRE_FALSE(marked.empty());
    CHECK(std::ranges::any_of(findings, [&](const json& finding) {
        return finding["kind"] == mistake.kind && finding["severity"] == mistake.severity &&
               finding["message"].get<std::string>().find(mistake.phrase) != std::string::npos &&
               std::ranges::includes(named_lines(finding), marked);
    }));
}

TEST_CASE("bytes from past a buffer's end are followed with no other check") {
    CHECK(findings_of("overread_summed", "faulty", "out-of-bounds").size() == 1);
    CHECK(findings_of("overread_summed", "corrected", "out-of-bounds").empty());
    CHECK(findings_of("nothing_written", "faulty", "out-of-bounds").empty());
}

TEST_CASE("a kernel that uses its buffers well gets no finding") {
    std::istringstream listing(run_command({BUFFER_TWINS}, ScratchFolder()).out);
    const std::vector<std::string> names{std::istream_iterator<std::string>(listing), {}};
    REQUIRE(names.size() > mistakes().size());
    for (const std::string& name : names) {
        CAPTURE(name);
        CHECK(findings_of(name, "corrected").dump() == "[]");
    }
}
