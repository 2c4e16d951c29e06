// Mistakes of host code: each is named with its lines, and each correction is clean.
#include <catch2/catch.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/command.h"

using namespace davsim::test;
using Catch::Contains;
using nlohmann::json;

namespace {

json run_host(std::vector<std::string> options, const std::string& name, bool bad) {
    options.insert(options.begin(), {davsim_command(), "run", "--report", ".", "--no-profile"});
    options.insert(options.end(), {HOSTS_PROGRAM, name});
    if (bad) options.emplace_back("bad");
    const ScratchFolder folder;
    UNSCOPED_INFO(run_command(options, folder).err);
    return json::parse(folder.read("report.json"));
}

void require_clean(const json& report) {
    REQUIRE(report["findings"] == json::array());
    REQUIRE(report["exit_status"] == 0);
}

void check_lines(const json& finding, const std::string& name) {
    std::set<int> named;
    for (const json& site : finding["sites"]) {
        for (const json& frame : site["frames"]) {
            if (frame["file"] == HOSTS_SOURCE) named.insert(frame["line"].get<int>());
        }
    }
    std::ifstream source(HOSTS_SOURCE);
    std::string text;
    for (int line = 1; std::getline(source, text); ++line) {
        CAPTURE(line);
        if ((text + ' ').find('@' + name + ' ') != text.npos) CHECK(named.contains(line));
    }
}

}  // namespace

TEST_CASE("a mistake of the host is one finding with its lines, and its correction has none") {
    const auto [name, kind, phrase] = GENERATE(table<std::string, std::string, std::string>({
        {"two_writers", "race", "kernel put writes 4 bytes of GM from offset 8"},
        {"event_too_early", "race", "kernel take on another stream reads them"},
        {"copy_on_other_stream", "race", "aclrtMemcpyAsync writes 4 bytes"},
        {"columns", "race", "32 bytes of GM from offset 32"},
        {"flag_before_data", "race", "kernel produce on another stream writes them"},
        {"read_back", "host-access", "aclrtMemcpy reads 4 bytes"},
        {"work_after_event", "host-access", "from offset 4"},
        {"overwrite_input", "host-access", "aclrtMemset writes"},
        {"free_input", "host-access", "aclrtFree frees"},
        {"free_pinned", "host-access", "aclrtFreeHost frees 8192 bytes of pinned host memory"},
        {"early_look", "host-access", "host code uses them"},
        {"early_save", "host-access", "host code uses them"},
        {"reuse_source", "host-access", "host code changes them"},
        {"reuse_word", "host-access", "reads 4 bytes of pinned host memory"},
        {"device_store", "host-access", "through a device pointer, to offset 12"},
        {"device_save", "host-access", "through a device pointer"},
        {"long_copy", "failed-call", "runs past the end"},
        {"double_free", "failed-call", "freed already"},
        {"tail", "uninitialized", "nothing has written 32 of them, starting with 32 bytes of GM from offset 384"},
        {"no_store", "uninitialized", "nothing has written 32 of them"},
        {"overread", "out-of-bounds", "reads 4096 bytes of GM from offset 4128"},
        {"scalar_overread", "out-of-bounds", "from offset -4"},
    }));
    CAPTURE(name);
    require_clean(run_host({}, name, false));

    const json report = run_host({}, name, true);
    REQUIRE(report["findings"].size() == 1);
    const json& finding = report["findings"][0];
    const bool warns = kind == "uninitialized";
    CHECK(finding["kind"] == kind);
    CHECK(finding["severity"] == (warns ? "warning" : "error"));
    CHECK((report["exit_status"] == 3) != warns);
    CHECK(report["signal"].is_null());
    CHECK_THAT(finding["message"].get<std::string>(), Contains(phrase));
    check_lines(finding, name);
}

TEST_CASE("what correct hosts do is clean") {
    const std::string name =
        GENERATE("padded_outputs", "chain_through_flag", "pageable_copy_waits", "load_beside_copy", "kernel_prints_gm");
    CAPTURE(name);
    require_clean(run_host({}, name, false));
}

TEST_CASE("a suppressed mistake lets the program go on") {
    const auto [name, kind] = GENERATE(table<std::string, std::string>(
        {{"overread", "out-of-bounds"}, {"read_back", "host-access"}, {"device_save", "host-access"}}));
    CAPTURE(name);
    const json report = run_host({"--suppress", kind + ":programs.asc"}, name, true);
    require_clean(report);
    CHECK(report["suppressed"].size() == 1);
}

TEST_CASE("with checks off, a read past an allocation is still an error, and the host's mistakes are not") {
    const json report = run_host({"--checks", "off"}, "overread", true);
    CHECK(report["exit_status"] == 3);
    CHECK(report["launches"][0]["completed"] == true);
    for (const char* name : {"two_writers", "read_back", "reuse_source", "device_store", "tail"})
        require_clean(run_host({"--checks", "off"}, name, true));
}

// AddressSanitizer ends a program itself when memory runs out.
#if !__has_feature(address_sanitizer)
TEST_CASE("running out of the host's memory is a finding") {
    const std::string name = GENERATE("no_room_for_data", "no_room_for_cores");
    CAPTURE(name);
    require_clean(run_host({}, name, false));
    const json report = run_host({}, name, true);
    CHECK(report["exit_status"] == 3);
    REQUIRE(report["findings"].size() == 1);
    CHECK(report["findings"][0]["kind"] == "out-of-memory");
    check_lines(report["findings"][0], name);
}
#endif
