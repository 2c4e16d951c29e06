// The options --log and --log-file: what they take, refuse and pass on to the program.
#include <catch2/catch.hpp>

#include "runtime/host/choices/log_levels.h"
#include "tests/support/command.h"

namespace davsim {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

struct LoggedRun : test::ScratchFolder {
    test::CommandResult run(Words words, const std::string& inherited = "") const {
        words.insert(words.begin(), {"env", "DAVSIM_LOG=" + inherited, test::davsim_command(), "run"});
        return run_command(words, *this);
    }
};

TEST_CASE("a plain level is for the modules that the list does not name") {
    using enum host::LogLevel;
    using Levels = std::vector<host::LogLevel>;  // stream, dispatcher, flags, pipe, scalar
    const auto [list, expected] = GENERATE(table<std::string, Levels>({
        {"off", {Off, Off, Off, Off, Off}},
        {"debug", {Debug, Debug, Debug, Debug, Debug}},
        {"pipe=trace", {Off, Off, Off, Trace, Off}},
        {"info,flags=debug", {Info, Info, Debug, Info, Info}},
        {"scalar = off, trace\r", {Trace, Trace, Trace, Trace, Off}},
        {"stream=trace,dispatcher=debug,stream=info", {Info, Debug, Off, Off, Off}},
    }));
    CAPTURE(list);
    const host::LogLevels levels = host::parse_log_levels(list, "--log");
    for (size_t at = 0; at < expected.size(); ++at) CHECK(levels[host::kLogModules.at(at)] == expected[at]);
}

TEST_CASE_METHOD(LoggedRun, "the levels come from the option, or else from the environment") {
    CHECK(run({"printenv", "DAVSIM_LOG"}, "debug").out == "debug\n");
    CHECK(run({"--log", "info,pipe=trace", "printenv", "DAVSIM_LOG"}, "debug").out == "info,pipe=trace\n");
    const test::CommandResult result = run({"echo"}, "loud");
    CHECK(result.status == 2);
    CHECK_THAT(result.err, Contains("DAVSIM_LOG: 'loud' is not a level"));
}

TEST_CASE_METHOD(LoggedRun, "the log's file is made or emptied, and reaches a program that changes folder") {
    const std::string name = "日志/my run.log";
    const Words words = {"--log", "info", "--log-file", name, "sh", "-c", "cd /; echo new >> \"$DAVSIM_LOG_FILE\""};
    for (int round = 0; round < 2; ++round) {
        CHECK(run(words).status == 0);
        CHECK(read(name) == "new\n");
    }
}

TEST_CASE_METHOD(LoggedRun, "bad input gives status 2, runs nothing and empties no file") {
    const auto [words, message] = GENERATE(table<Words, std::string>({
        {{"--log", "loud", "--log-file", "old", "echo"}, "--log: 'loud' is not a level"},
        {{"--log", "pipe", "echo"}, "'pipe' is not a level; give LEVEL or MODULE=LEVEL"},
        {{"--log", "pipes=trace", "echo"}, "'pipes' is not a module"},
        {{"--log", "pipe=", "echo"}, "The levels are off, info, debug, trace"},
        {{"--log", "info,", "echo"}, "the modules stream, dispatcher, flags, pipe, scalar"},
        {{"--log-file", "old", "echo"}, "--log-file needs --log"},
        {{"--log", "info", "--log-file", "old/log", "echo"}, "cannot write the log 'old/log': Not a directory"},
        {{"--log", "info", "--log-file", ".", "echo"}, "Is a directory"},
        {{"--log", "info", "--log-file", "old", "./old"}, "expected the name of a file for the log"},
        {{"--log", "info", "--log-file", "old.toml", "echo"}, "expected the name of a file for the log"},
        {{"--log", "info", "--log-file", "old", "--set", "none=1", "echo"}, "unknown key"},
        {{"--log", "info", "--log-file", "old", "old.toml"}, "old.toml:1"},
    }));
    for (const char* name : {"old", "old.toml"}) write(name, "kept\n");
    const test::CommandResult result = run(words);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, Contains(message));
    for (const char* name : {"old", "old.toml"}) CHECK(read(name) == "kept\n");
}

}  // namespace
}  // namespace davsim
