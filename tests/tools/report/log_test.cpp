// What the log of a real launch shows at each level.
#include <algorithm>
#include <sstream>

#include "tests/tools/report/pump.h"

namespace davsim::test {
namespace {

// How many of the log's lines have all of `words`.
size_t lines_with(const std::string& log, const Words& words) {
    std::istringstream lines(log);
    size_t count = 0;
    for (std::string line; std::getline(lines, line);)
        count += std::ranges::all_of(words, [&](const std::string& word) { return line.find(word) != line.npos; });
    return count;
}

TEST_CASE_METHOD(Pump, "the trace has each instruction's issue, start and end, and changes no cycle", "[log]") {
    constexpr size_t kRounds = 3;
    run("plain", 1, kRounds);
    const CommandResult result = run("logged", 1, kRounds, {"--log", "pipe=trace", "--log-file", "run.log"});
    CHECK(cycles("logged") == cycles("plain"));
    CHECK(lines_with(result.err, {"issue"}) == 0);
    // Line 12 has the vector cores' copy from GM.
    for (const char* step : {"issue", "start", "end"}) {
        CAPTURE(step);
        CHECK(lines_with(read("run.log"), {step, "core0.veccore1", "MTE2", "pump.asc:12"}) == kRounds);
    }
}

TEST_CASE_METHOD(Pump, "the log goes to standard error, and shows only the levels that are asked for", "[log]") {
    const std::string info = run("out", 1, 1, {"--log", "info"}).err;
    CHECK(lines_with(info, {"dispatcher", "pump"}) == 2);
    CHECK(lines_with(info, {"issue"}) == 0);
    CHECK(lines_with(run("out", 1, 1).err, {"dispatcher"}) == 0);
}

}  // namespace
}  // namespace davsim::test
