// Checks that an example with a wrong result says so, since the examples' own runs only ever pass.
#include "examples/support/verdict.h"

#include <catch2/catch.hpp>
#include <iostream>
#include <sstream>

TEST_CASE("an example's verdict fails on a wrong value or a NaN") {
    example::Verdict verdict;
    verdict.compare<float>("y", {1.001F, 2.5F, NAN}, {1, 2, 3}, 0.01);

    std::ostringstream line;
    std::streambuf* const terminal = std::cout.rdbuf(line.rdbuf());
    const int status = verdict.report("title");
    std::cout.rdbuf(terminal);

    CHECK(status == 1);
    CHECK_THAT(line.str(), Catch::StartsWith("FAIL title") && Catch::Contains("2 wrong, first y[1] is 2.5, not 2"));
}
