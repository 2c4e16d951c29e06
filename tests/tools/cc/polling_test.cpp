// The compiler marks the reads of polls.asc that wait for another core, and no others.
#include <catch2/catch.hpp>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "tests/support/command.h"

using namespace davsim::test;

namespace {

std::set<int> marked_lines() {
    std::ifstream source(POLLS_SOURCE);
    std::set<int> lines;
    std::string text;
    for (int number = 1; std::getline(source, text); ++number) {
        if (text.ends_with("// polls")) lines.insert(number);
    }
    return lines;
}

// Sites look like `@davsim.site.3 = private constant {...} { ptr @file, ptr @function, ptr null, i32 12, i32 5 }`.
std::set<int> polling_lines(const std::string& assembly) {
    std::map<std::string, int> line_of_site;
    std::set<int> lines;
    std::istringstream stream(assembly);
    for (std::string text; std::getline(stream, text);) {
        if (text.starts_with("@davsim.site"))
            line_of_site[text.substr(0, text.find(' '))] =
                std::stoi(text.substr(text.find(" i32 ", text.rfind('{')) + 5));
        if (text.find("call void @davsim_poll(") == text.npos) continue;
        const size_t site = text.find("@davsim.site");
        lines.insert(line_of_site.at(text.substr(site, text.find(')', site) - site)));
        std::getline(stream, text);
        CHECK_THAT(text, Catch::Contains("@davsim_move(") || Catch::Contains("@davsim_issue("));
    }
    return lines;
}

}  // namespace

TEST_CASE("a read is a poll if its loop waits on it") {
    const CommandResult result =
        run_command({davsim_command(), "cc", "-S", "-emit-llvm", POLLS_SOURCE, "-o", "-"}, ScratchFolder());
    INFO(result.err);
    REQUIRE(result.status == 0);
    REQUIRE_FALSE(marked_lines().empty());
    CHECK(polling_lines(result.out) == marked_lines());
}
