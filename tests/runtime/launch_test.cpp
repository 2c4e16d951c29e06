// Launches in a program that runs alone. Each is a process of its own, since an error decides the exit status.
#include <catch2/catch.hpp>

#include "tests/support/command.h"

using Catch::Contains;
using davsim::test::CommandResult;

namespace {

CommandResult run_steps(std::vector<std::string> steps) {
    steps.insert(steps.begin(), SCRIPTED_HOST);
    return run_command(steps, davsim::test::ScratchFolder());
}

}  // namespace

TEST_CASE("a clean program keeps its status and prints nothing") {
    const CommandResult result = run_steps({"open", "store", "sync", "read", "exit=7"});
    CHECK(result.status == 7);
    CHECK(result.out == "sync 0\nread 42\n");
    CHECK(result.err.empty());
}

TEST_CASE("a fault is printed with its core, its pipe and its frames from the intrinsic outwards") {
    const CommandResult result = run_steps({"open", "stray"});
    CHECK_THAT(result.err, Catch::StartsWith("davsim: error: out-of-bounds in kernel stray: "));
    CHECK_THAT(result.err, Contains("  on core0.veccore0, pipe S"));
    CHECK_THAT(result.err, Catch::EndsWith("    at helper.h:3 in helper\n    from k.asc:12 in kernel\n"));
}

TEST_CASE("an error makes the status 3, after the program's exit handlers and with its output whole") {
    const CommandResult result =
        run_steps({"farewell", "open", "stray", "store", "sync", "read", GENERATE("exit=0", "exit=9")});
    CHECK(result.status == 3);
    CHECK(result.out == "sync 507035\nread 42\nfarewell");
}

TEST_CASE("a stream reports its first failure, once") {
    CHECK(run_steps({"open", "stray", "spin", "sync-default", "sync", "sync"}).out == "sync 0\nsync 507035\nsync 0\n");
    CHECK(run_steps({"open", "spin", "store", "sync-device", "sync"}).out == "sync 507034\nsync 0\n");
    CHECK_THAT(run_steps({"open", "stray", "sync", "why"}).out, Contains("507035: out-of-bounds in kernel stray"));
}

TEST_CASE("a cube core's fault or hang gives the AI Core's status") {
    CHECK(run_steps({"open", "cube-stray", "sync", "cube-spin", "sync"}).out == "sync 507015\nsync 507014\n");
}

TEST_CASE("a launch that cannot start is an error at its line") {
    const auto [steps, message, line] = GENERATE(table<std::vector<std::string>, std::string, std::string>({
        {{"open", "store=0"}, "blocks, not 0", "main.asc:40"},
        {{"open", "store=-1"}, "blocks, not -1", "main.asc:40"},
        {{"open", "store=4294967297"}, "blocks, not 4294967297", "main.asc:40"},
        {{"open", "newer"}, "unsupported in kernel newer: a newer davsim compiled it", "main.asc:40"},
        {{"open", "destroy", "store"}, "was destroyed or never created", "main.asc:40"},
        {{"store"}, "call aclrtSetDevice first", "main.asc:40"},
        {{"open", "store", "call"}, "launch it with <<<", "k.asc:10"},
    }));
    const CommandResult result = run_steps(steps);
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains(message) && Contains("at " + line));
}

TEST_CASE("a refused launch does not run, and fails its stream") {
    CHECK(run_steps({"open", "newer", "sync", "read"}).out == "sync 507035\nread 0\n");
}

TEST_CASE("a launch inside another's arguments leaves the outer one its configuration") {
    const CommandResult result = run_steps({"open", "push=-5", "store", "sync", "call"});
    CHECK(result.out == "sync 0\n");
    CHECK_THAT(result.err, Contains("blocks, not -5"));
}

TEST_CASE("a failed ACL call is a warning, and the terminal is spared a flood") {
    const CommandResult result = run_steps({"bad-devices=100", "open", "repeat=3", "stray"});
    CHECK_THAT(result.err, Contains("warning: failed-call: aclrtSetDevice failed with status 107001"));
    CHECK_THAT(result.err, Contains("device 20;") && !Contains("device 21;") && Contains("further warnings"));
    CHECK_THAT(result.err, Contains("error: out-of-bounds"));
    CHECK(result.err.find("error: out-of-bounds") == result.err.rfind("error: out-of-bounds"));
    CHECK(run_steps({"bad-devices"}).status == 0);
}

TEST_CASE("queries give 0 before a thread's first launch") {
    CHECK(run_steps({"open", "threads=1", "query"}).out == "0 0 0 0 0\n");
}

TEST_CASE("a bad config ends the program with status 2") {
    const davsim::test::ScratchFolder folder;
    const CommandResult result = run_command({"env", "DAVSIM_SET=no.such=1", SCRIPTED_HOST, "open", "sync"}, folder);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, Contains("unknown key 'no.such'"));
}

TEST_CASE("an unknown check ends the program with status 2") {
    const davsim::test::ScratchFolder folder;
    const CommandResult result = run_command({"env", "DAVSIM_CHECKS=on", SCRIPTED_HOST, "open", "sync"}, folder);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, Contains("DAVSIM_CHECKS: 'on' is not a check"));
}

TEST_CASE("a program that runs alone takes suppressions from the environment") {
    const auto run = [](const std::string& lines) {
        return run_command({"env", "DAVSIM_SUPPRESS=" + lines, SCRIPTED_HOST, "open", "race"},
                           davsim::test::ScratchFolder());
    };
    CHECK(run("race:other.asc").status == 3);
    const CommandResult quiet = run("race:other.asc\nrace:k.asc:12");
    CHECK(quiet.status == 0);
    CHECK(quiet.err.empty());
    const CommandResult refused = run("race:a.asc,race:k.asc");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, Contains("DAVSIM_SUPPRESS:1: 'race:a.asc,race:k.asc'"));
}
