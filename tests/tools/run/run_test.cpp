// The `davsim` command from end to end: options, exit status, summary and report.json.
#include <algorithm>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "runtime/host/choices/check_names.h"
#include "tests/support/command.h"

using Catch::Contains;
using davsim::test::CommandResult;
using nlohmann::json;
using Words = std::vector<std::string>;

namespace {

struct Shell {
    CommandResult davsim(Words words) const {
        words.insert(words.begin(), davsim::test::davsim_command());
        return run_command(words, folder);
    }

    // Runs the scripted host's steps, and reads the report.
    CommandResult run(const Words& steps, const Words& options = {}) {
        Words words = {"run", "--report", "out/报 告"};
        words.insert(words.end(), options.begin(), options.end());
        words.emplace_back(SCRIPTED_HOST);
        words.insert(words.end(), steps.begin(), steps.end());
        CommandResult result = davsim(words);
        INFO(result.err);
        REQUIRE_NOTHROW(report = json::parse(folder.read("out/报 告/report.json")));
        CHECK(report["exit_status"] == result.status);
        return result;
    }

    davsim::test::ScratchFolder folder;
    json report;
};

}  // namespace

TEST_CASE_METHOD(Shell, "help and version go to standard output") {
    CHECK_THAT(davsim({"--help"}).out, Contains("davsim cc") && Contains("davsim run"));
    CHECK_THAT(davsim({"run", "--help"}).out, Contains("--set KEY=VALUE"));
    CHECK_THAT(davsim({"--version"}).out, Catch::Matches("davsim [0-9.]+\n"));
    CHECK(davsim({"run", "--version"}).status == 0);
}

TEST_CASE_METHOD(Shell, "wrong usage and bad input give status 2 and the cause, and run nothing") {
    folder.write("k.asc", "// source\n");
    std::filesystem::permissions(folder.write("k.bin", "\x01\x02"), std::filesystem::perms::owner_all);
    folder.write("bad.txt", "# known\r\n\r\nrace:k.asc:twelve\r\n");
    folder.write("wide.txt", std::string_view("\xFF\xFEr\0", 4));
    folder.write("bad.toml", "\ngm_to_ub.latancy = 1\n");
    const auto [words, message] = GENERATE(table<Words, std::string>({
        {{}, "Usage:"},
        {{"walk"}, "unknown command 'walk'"},
        {{"run"}, "no program to run"},
        {{"run", "--report"}, "'--report' is missing"},
        {{"run", "--rep", "out", "echo"}, "unrecognised option '--rep'"},
        {{"info", "--js", "k.bin"}, "unrecognised option '--js'; see `davsim info --help`"},
        {{"env", "--pto"}, "'--pto' is missing; see `davsim env --help`"},
        {{"run", "./gone"}, "cannot run './gone': No such file"},
        {{"run", "k.asc"}, "must be an executable"},
        {{"run", "k.bin"}, "must be an executable"},
        {{"run", "/"}, "it is a folder"},
        {{"run", "--report", "k.asc/out", "echo"}, "cannot write to the folder 'k.asc/out'"},
        {{"run", "--checks", "race,races", "echo"}, "--checks: 'races' is not a check; give all, off, or a comma-"},
        {{"run", "--checks", "race,", "echo"}, "list of race, flag-misuse, out-of-bounds, uninitialized"},
        {{"run", "--checks", "off,race", "echo"}, "'off' is not a check"},
        {{"run", "--suppress", "race", "echo"}, "--suppress: 'race' names no file; write KIND:FILE[:LINE]"},
        {{"run", "--suppress", "k.asc:12", "echo"}, "does not start with a kind"},
        {{"run", "--suppress", "race:k.asc:0", "echo"}, "does not end with a line number"},
        {{"run", "--suppress", "race:k.asc:4294967297", "echo"}, "does not end with a line number"},
        {{"run", "--suppress", "race:k.asc:1:2", "echo"}, "too many colons"},
        {{"run", "--suppressions", "bad.txt", "echo"}, "bad.txt:3: 'race:k.asc:twelve' does not end"},
        {{"run", "--suppressions", "gone.txt", "echo"}, "'gone.txt': No such file"},
        {{"run", "--suppressions", ".", "echo"}, "'.': Is a directory"},
        {{"run", "--suppressions", "wide.txt", "echo"}, "not UTF-8"},
        {{"run", "--config", "ascend910", "echo"}, "ascend950pr"},
        {{"run", "--config", "bad.toml", "echo"}, "bad.toml:2: unknown key 'gm_to_ub.latancy'"},
        {{"run", "--set", "gm_to_ub.latancy=1", "echo"}, "the nearest known key is 'gm_to_ub.latency'"},
        {{"run", "--set", "gm_to_ub.latency=-1", "echo"}, "--set gm_to_ub.latency=-1: 'gm_to_ub.latency' must be"},
    }));
    const CommandResult result = davsim(words);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, Contains(message));
}

TEST_CASE_METHOD(Shell, "everything after the program belongs to it") {
    CHECK(davsim({"run", "printf", "[%s]", "--help", "--set", "", "--", "-x", "a b"}).out ==
          "[--help][--set][][--][-x][a b]");
    CHECK(davsim({"run", "--set=gm_to_ub.latency=9", "--", "printf", "[%s]", "--report"}).out == "[--report]");
}

TEST_CASE_METHOD(Shell, "a bare name finds a program in the current folder") {
    std::filesystem::create_symlink(SCRIPTED_HOST, folder.path() / "my host");
    CHECK(davsim({"run", "my host", "exit=5"}).status == 5);
}

TEST_CASE_METHOD(Shell, "the report, the summary and the program's queries agree") {
    const CommandResult result = run({"open", "store=3", "query"});
    CHECK(result.status == 0);
    CHECK(report["version"] == 1);
    CHECK(report["findings"] == json::array());
    CHECK(report["command"] == json({SCRIPTED_HOST, "open", "store=3", "query"}));
    CHECK(report["signal"].is_null());
    CHECK(report.at("skipped").is_null());
    CHECK(report["config"]["name"] == "ascend950pr");

    REQUIRE(report["launches"].size() == 1);
    json& launch = report["launches"][0];
    CHECK(launch["kernel"] == "store");
    CHECK(launch["blocks"] == 3);
    CHECK(launch["completed"] == true);
    CHECK(launch["vector_functions"] == json::array());
    REQUIRE(launch["cores"].size() == 3);
    CHECK(launch["cores"][0]["type"] == "vector");

    uint64_t cycles = 0;
    double time_us = 0;
    uint64_t scalar = 0;
    std::istringstream(result.out) >> cycles >> time_us >> scalar;
    CHECK(scalar > 0);
    CHECK_THAT(result.out, Catch::EndsWith(" 0 0\n"));
    CHECK(launch["cycles"] == cycles);
    CHECK(launch["time_us"] == time_us);
    CHECK(launch["pipes"][0] == json({{"name", "S"}, {"max_busy_cycles", scalar}}));
    json busiest = 0;
    for (json& core : launch["cores"]) busiest = std::max(busiest, core["pipes"][0]["busy_cycles"]);
    CHECK(busiest == scalar);

    CHECK_THAT(result.err, Contains("1 launch on ascend950pr, " + std::to_string(cycles) + " cycles"));
    CHECK_THAT(result.err, Contains("MTE2 busy") && Contains("no findings; the report is out/报 告/report.html"));
    // No draft is left: five files, a folder for each core, and their list.
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path() / "out/报 告"), {}) == 9);
}

TEST_CASE_METHOD(Shell, "a config file and options reach a program that changes folder") {
    run({"open", "store"});
    const double usual_us = report["launches"][0]["time_us"];
    const double usual_mhz = report["config"]["figures"]["chip.clock"]["value"];

    folder.write("我的 芯片.toml", "chip.clock = 100\n");
    run({"leave", "open", "store"}, {"--config", "我的 芯片.toml"});
    CHECK(report["launches"][0]["time_us"] == Approx(usual_us * usual_mhz / 100));
    CHECK(report["config"]["figures"]["chip.clock"]["origin"] == "我的 芯片.toml:1");

    run({"leave", "open", "store"},
        {"--config", "我的 芯片.toml", "--set", "gm_to_ub.latency=9", "--set", "chip.clock=50"});
    CHECK(report["launches"][0]["time_us"] == Approx(usual_us * usual_mhz / 50));
}

TEST_CASE_METHOD(Shell, "findings are listed once each, with a count and their first launch") {
    const CommandResult result = run({"bad-devices", "open", "store", "repeat=3", "stray"});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("stray (failed)") && Contains("1 error, 1 warning"));
    CHECK(report["launches"][1]["completed"] == false);
    REQUIRE(report["findings"].size() == 2);
    CHECK(report["findings"][0]["severity"] == "warning");
    CHECK(report["findings"][0]["first_launch"].is_null());

    json& error = report["findings"][1];
    CHECK(error["kind"] == "out-of-bounds");
    CHECK(error["severity"] == "error");
    CHECK(error["fatal"] == true);
    CHECK(error["count"] == 3);
    CHECK(error["first_launch"] == 1);
    CHECK(error["sites"][0]["core"] == "core0.veccore0");
    CHECK(error["sites"][0]["frames"][1] ==
          json({{"file", "k.asc"}, {"line", 12}, {"function", "kernel"}, {"library", false}}));
}

TEST_CASE_METHOD(Shell, "an error counts even behind a script that hides its status") {
    const CommandResult result = davsim({"run", "sh", "-c", "\"$0\" open stray; \"$0\" open store", SCRIPTED_HOST});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("2 launches"));
}

TEST_CASE_METHOD(Shell, "a program that launches nothing keeps its status, and replaces an old report") {
    run({"open", "store"});
    const CommandResult result = run({"exit=7"});
    CHECK(result.status == 7);
    CHECK_THAT(result.err, Contains("launched no kernel") && Contains("exited with status 7"));
    CHECK(report["launches"] == json::array());
}

TEST_CASE_METHOD(Shell, "a crash names its signal and its kernel, and keeps the launches before it") {
    const CommandResult result = run({"open", "store", "die"});
    CHECK(result.status == 128 + 9);
    CHECK_THAT(result.err, Contains("killed by signal 9") && Contains("while running kernel die"));
    CHECK_THAT(result.err, Contains("give davsim more memory") && Contains("no verdict") && !Contains("no findings"));
    CHECK(report["signal"] == 9);
    CHECK(report["cut_short"] == true);
    CHECK(report["launches"].size() == 1);
    CHECK(run({"open", "stray", "die"}).status == 3);
}

TEST_CASE_METHOD(Shell, "launches that are queued when the program ends run then, or else are an error") {
    CHECK(run({"open", "store", "exit=0"}).status == 0);
    CHECK(report["launches"].size() == 1);
    const CommandResult result = run({"open", "store", "vanish"});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("1 of the program's launches never ran"));
    CHECK(run({"open", "store", "sync", "vanish"}).status == 0);
}

TEST_CASE_METHOD(Shell, "a kernel that never ends fails the run, even behind a script that goes on") {
    const CommandResult result = davsim({"run", "sh", "-c", "\"$0\" open die; \"$0\" open store", SCRIPTED_HOST});
    CHECK(result.status == 1);
    CHECK_THAT(result.err,
               Contains("while running kernel die") && Contains("lack of memory") && !Contains("no findings"));
}

TEST_CASE_METHOD(Shell, "a warning fails the run only if it is asked to") {
    CHECK(run({"bad-devices"}).status == 0);
    const CommandResult result = run({"bad-devices"}, {"--warnings-as-errors"});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("1 warning (warnings count as errors)"));
    CHECK(run({"open", "store"}, {"--warnings-as-errors"}).status == 0);
}

TEST_CASE_METHOD(Shell, "however davsim is killed, nothing that it started is left") {
    // The parent of the program is the worker, and the command that was started is its guard.
    const auto [target, signal] =
        GENERATE(table<std::string, int>({{"$(cat guard)", 9}, {"$(cat guard)", 15}, {"$PPID", 9}, {"$$", 9}}));
    CAPTURE(target, signal);
    // The lock is free once the script, its child and its orphan in another session have all gone.
    folder.write("tree.sh", "exec 9>lock; flock 9; (setsid sleep 100 &); sleep 100 & kill -" + std::to_string(signal) +
                                " " + target + "; wait");
    const CommandResult result =
        run_command({"sh", "-c", "echo $$ >guard; exec \"$0\" run sh tree.sh", davsim::test::davsim_command()}, folder);
    CHECK(result.status == 128 + signal);
    CHECK_THAT(result.err, !Contains("no findings"));
    if (target != "$(cat guard)") CHECK_THAT(result.err, Contains("give davsim more memory"));
    CHECK(run_command({"flock", "--wait", "20", "lock", "true"}, folder).status == 0);
}

TEST_CASE_METHOD(Shell, "a copy of the default config works, alone or with copies of its parts") {
    namespace fs = std::filesystem;
    run({"open", "store"});
    const json usual = report["launches"][0]["cycles"];
    fs::copy_file(fs::path(CONFIGS) / "ascend950pr.toml", folder.path() / "ascend950pr.toml");
    run({"open", "store"}, {"--config", "ascend950pr.toml"});
    CHECK(report["launches"][0]["cycles"] == usual);
    CHECK_THAT(report["config"]["figures"]["chip.clock"]["origin"], Catch::StartsWith("ascend950pr.toml:"));

    folder.write("parts/data-paths.toml", "gm_to_ub.latency = 777\n");
    run({"open", "store"}, {"--config", "ascend950pr.toml"});
    CHECK(report["config"]["figures"]["gm_to_ub.latency"]["value"] == 777);
}

TEST_CASE_METHOD(Shell, "a request to stop reaches the program, and the report is still written") {
    CHECK(run({"open", "store", "sync", "terminate-parent"}).status == 128 + 15);
    CHECK(report["launches"].size() == 1);
}

TEST_CASE_METHOD(Shell, "a thousand launches from several threads are all reported, in a short summary") {
    const CommandResult result = run({"open", "repeat=250", "threads=4"});
    CHECK(result.status == 0);
    const json& launches = report["launches"];
    CHECK(launches.at(0).contains("profile"));
    CHECK(std::count(launches.begin(), launches.end(), launches.at(1)) == 999);
    CHECK_THAT(result.err, Contains("1000 launches") && Contains("and 984 more"));
    CHECK(std::ranges::count(result.err, '\n') == 21);
}

TEST_CASE_METHOD(Shell, "odd bytes in names stay valid JSON text") {
    run({"open", "odd", "exit=0", "\xFE"});
    CHECK(report["launches"][0]["kernel"] == "量化\"\n\uFFFD");
    CHECK(report["command"].back() == "\uFFFD");
}

TEST_CASE_METHOD(Shell, "the report and the summary say which checks ran") {
    CHECK_THAT(run({"open", "store"}).err, !Contains("checks:"));
    CHECK(report["checks"] == json(davsim::host::names_of(davsim::model::Checks::all())));
    CHECK_THAT(run({"open", "store"}, {"--checks", "uninitialized, race"}).err,
               Contains("no findings (checks: race,uninitialized)"));
    CHECK(report["checks"] == json::array({"race", "uninitialized"}));
    CHECK(run({"open", "stray"}, {"--checks", "off"}).status == 3);
    CHECK(report["checks"] == json::array());
}

TEST_CASE_METHOD(Shell, "a program gets the runtime of the davsim that runs it") {
    folder.write("other/libdavsim.so.1", "of another release");
    const auto with = [&](const std::string& folders, Words words) {
        words.insert(words.begin(), {"env", "LD_LIBRARY_PATH=" + folders, davsim::test::davsim_command(), "run"});
        return run_command(words, folder);
    };
    CHECK(with("other", {SCRIPTED_HOST, "open", "store"}).status == 0);
    CHECK_THAT(with("other", {"printenv", "LD_LIBRARY_PATH"}).out, Catch::EndsWith("/lib:other\n"));
    CHECK_THAT(with("", {"printenv", "LD_LIBRARY_PATH"}).out, Catch::EndsWith("/lib\n"));
}

TEST_CASE_METHOD(Shell, "the report names the part that was skipped") {
    const std::string part = GENERATE("mmad", "values", "timing");
    const CommandResult result = run({"open", "store"}, {"--skip", part});
    CHECK(report["skipped"] == part);
    CHECK_THAT(result.err, Contains(report["caveat"].get<std::string>()));
}

TEST_CASE_METHOD(Shell, "checks come from the option, or else from the environment") {
    const auto chosen = [&](Words words) {
        words.insert(words.begin(), {"env", "DAVSIM_CHECKS=off", davsim::test::davsim_command(), "run"});
        words.insert(words.end(), {"printenv", "DAVSIM_CHECKS"});
        return run_command(words, folder).out;
    };
    CHECK(chosen({}) == "off\n");
    CHECK(chosen({"--checks", "race"}) == "race\n");
}

TEST_CASE_METHOD(Shell, "a checker's error makes the status 3, and leaves its launch completed") {
    const CommandResult result = run({"race"});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("inside TLOAD (1 library frame)") && !Contains("(failed)"));
    CHECK(report["launches"][0]["completed"] == true);
    CHECK(report["suppressed"] == json::array());
    json& frames = report["findings"][0]["sites"][0]["frames"];
    CHECK(frames[0]["library"] == true);
    CHECK(frames[1]["library"] == false);
}

TEST_CASE_METHOD(Shell, "a suppression matches the kind, and whole trailing components of any frame") {
    const auto [text, matches] = GENERATE(table<std::string, bool>({
        {"race:k.asc", true},
        {"race:./k.asc:12", true},
        {"race:my ops/k.asc", true},
        {"race:/src/my ops/k.asc", true},
        {"race:pto/load.h:7", true},
        {"race:math.h:30", true},
        {"race:ops/k.asc", false},
        {"race:/k.asc", false},
        {"race:k.asc:30", false},
        {"uninitialized:k.asc", false},
    }));
    CAPTURE(text);
    const CommandResult result = run({"race"}, {"--suppress", text});
    CHECK(result.status == (matches ? 0 : 3));
    CHECK(report["suppressed"].size() == (matches ? 1 : 0));
    CHECK(report["findings"].size() == (matches ? 0 : 1));
    CHECK(Contains("two pipes meet").match(result.err) != matches);
    CHECK(Contains("note: " + text + " suppressed nothing\n").match(result.err) != matches);
}

TEST_CASE_METHOD(Shell, "suppressions come from a file saved on Windows too, and are counted apart") {
    folder.write("known.txt", "\xEF\xBB\xBFrace:k.asc:12  # harmless\r\n\r\n# fixed?\r\nrace:old.asc\r\n");
    const CommandResult result =
        run({"leave", "race", "race"}, {"--suppressions", "known.txt", "--suppress", "race:math.h"});
    CHECK(result.status == 0);
    CHECK_THAT(result.err, Contains("race:old.asc suppressed nothing\ndavsim: no findings, 1 suppressed"));
    CHECK(result.err.find("note:") == result.err.rfind("note:"));
    CHECK(report["suppressed"][0]["count"] == 4);
    CHECK(report["suppressed"][0]["suppressed_by"] == json::array({"race:math.h", "race:k.asc:12"}));
}

TEST_CASE_METHOD(Shell, "a finding that ends its launch cannot be suppressed") {
    const CommandResult result = run({"open", "stray"}, {"--suppress", "out-of-bounds:k.asc"});
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("error: out-of-bounds") && Contains("cannot be suppressed"));
}

TEST_CASE_METHOD(Shell, "a race fails the run, and like on a card neither the launch nor its stream") {
    const CommandResult result = run({"open", "collide=2", "sync"});
    CHECK(result.status == 3);
    CHECK(result.out == "sync 0\n");
    CHECK(report["launches"][0]["completed"] == true);
}
