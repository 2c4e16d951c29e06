// How a finding's frames are shown, and which of them count as a library's.
#include "runtime/host/journal/describe.h"

#include <catch2/catch.hpp>

#include "runtime/host/process/library_code.h"
#include "runtime/host/process/source_line.h"
#include "tests/support/command.h"

using namespace davsim;

namespace {

std::string shown(const model::Frames& frames) {
    const std::string text =
        host::describe({model::FindingKind::Race, model::Severity::Error, "why", 1, {{"", "", frames, ""}}}, "k");
    return text.substr(text.find("\n    ") + 1);
}

}  // namespace

TEST_CASE("the user's innermost frame comes first with its line, and library frames are folded") {
    const test::ScratchFolder folder;
    const std::string file = folder.write("k.asc", "// first\r\n\tTLOAD(tile, x);\r\n");
    const std::string library = "/v/include/pto/a.hpp";
    CHECK(shown({{library, 1, "Copy"},
                 {library, 2, "TLOAD"},
                 {file, 2, "operator()"},
                 {library, 3, "ForEach"},
                 {"gone.asc", 9, "step"},
                 {"gone.asc", 20, "k"}}) == "    at " + file + ":2 in operator()\n" +
                                                "      2 | TLOAD(tile, x);\n"
                                                "    inside TLOAD (2 library frames)\n"
                                                "    through ForEach (1 library frame)\n"
                                                "    from gone.asc:9 in step\n"
                                                "    from gone.asc:20 in k\n");
    CHECK(shown({{library, 1, "Copy"}, {library, 2, "k"}}) ==
          "    at " + library + ":1 in Copy\n    from " + library + ":2 in k\n");
}

TEST_CASE("a quoted line is short and harmless") {
    const test::ScratchFolder folder;
    std::string wide;
    for (int count = 0; count < 120; ++count) wide += "量";
    const auto file =
        folder.write("k.asc", "\xEF\xBB\xBFone\na\x1B[2J\tb\r\xC2\x9B\x7F\xFF\xE9 é\n" + wide + "\n" + wide + "x");
    CHECK(host::source_line(file, 1) == "one");
    CHECK(host::source_line(file, 2) == "a?[2J b????? é");
    CHECK(host::source_line(file, 3) == wide);
    CHECK(host::source_line(file, 4) == wide + "...");
    CHECK(host::source_line(file, 0).empty());
    CHECK(host::source_line(file, UINT32_MAX).empty());
    CHECK(host::source_line(folder.path(), 1).empty());
}

TEST_CASE("library code is told by its path") {
    const test::ScratchFolder folder;
    folder.write("kit/impl/basic_api/a.h", "");
    const auto is_library = [](const std::string& file) { return host::is_library_file(file, "/opt/sim"); };
    CHECK(is_library("/opt/sim/include/kernel_operator.h"));
    CHECK(is_library("/elsewhere/include/ascendc/copy.h"));
    CHECK(is_library("/src/pto-isa/include/pto/npu/a5/TLoad.hpp"));
    CHECK(is_library("/src/kit/impl/basic_api/dav_3510/sync.h"));
    CHECK(is_library("/usr/include/c++/12/array"));
    CHECK(is_library(folder.path() / "kit/impl/utils/a.h"));
    CHECK_FALSE(is_library(folder.path() / "mine/impl/utils/a.h"));
    CHECK_FALSE(is_library("/opt/sim/include2/k.asc"));
    CHECK_FALSE(is_library("/src/pto-isa/tests/pto/k.cpp"));
    CHECK_FALSE(is_library("/src/kit/examples/basic_api/k.asc"));
}
