// `davsim test`, over cases that end in every way that a run can.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <pugixml.hpp>

#include "runtime/host/choices/check_names.h"
#include "tests/support/command.h"
#include "tools/support/pool.h"

namespace davsim {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using Catch::EndsWith;

// Each case has the shell commands that play its run in a comment.
constexpr const char* kRunScript = R"sh(#!/bin/bash
echo "$*" >>calls
mkdir -p "${@: -2:1}"
cp report.json "${@: -2:1}"
eval "$(sed -n 's/^# //p' "${@: -1}")"
)sh";

// It ignores SIGTERM, and so does its child. The lock is free once both have gone.
constexpr const char* kHang = "trap '' TERM; exec 9>lock; flock 9; sleep 100 & ";

class Suite : public test::ScratchFolder {
public:
    Suite() {
        fs::permissions(write("bin/davsim", kRunScript), fs::perms::owner_all);
        write("report.json", fmt::format(R"({{"launches": [{{"cycles": 40}}, {{"cycles": 2}}], "findings": [],
                                             "checks": ["{}"], "case": {{"arguments": [{{"elements": 1}}]}}}})",
                                         fmt::join(host::names_of(model::Checks::all()), R"(", ")")));
    }

    void add(const std::string& name, const std::string& script, const std::string& more = "") const {
        write(name, "# " + script + "\nkernel = \"k.so\"\nentry = \"k\"\nblocks = 1\n" + more);
    }

    test::CommandResult run(std::vector<std::string> words) const {
        words.insert(words.begin(), SUITE_DRIVER);
        return test::run_command(words, *this);
    }

    std::string query(const std::string& file, const std::string& xpath) const {
        pugi::xml_document document;
        REQUIRE(document.load_file((path() / file).c_str()));
        return pugi::xpath_query(xpath.c_str()).evaluate_string(document);
    }

    bool is_lock_free() const {
        return test::run_command({"flock", "--wait", "20", "lock", "true"}, *this).status == 0;
    }
};

TEST_CASE_METHOD(Suite, "every variant of every case runs once, in order") {
    add("cases/b.toml", "echo quiet", "[matrix]\nblocks = [1, 2]\n");
    add("cases/a 目录/-a.toml", "true");
    add("cases/.hidden/c.toml", "exit 1");
    write("cases/chip.toml", "[chip]\ncores = 1\n");
    const auto result = run({"./cases/b.toml", "cases/", "-j1", "--set", "a=1", "--checks", "race", "--report", "out"});
    CHECK(result.status == 0);
    CHECK_THAT(result.out, Contains("[1/3] pass cases/a 目录/-a.toml (42 cycles") &&
                               Contains("[3/3] pass cases/b.toml [blocks=2]") && !Contains("quiet") &&
                               EndsWith("davsim: 3 passed, 0 failed\n"));
    CHECK_THAT(read("calls"), Contains("run --checks=race --set=a=1 --variant 2 --report "));
    CHECK(fs::exists(path() / "out/0003-b/report.json"));
    CHECK_THAT(read("calls"), !Contains("--no-profile"));
    run({"cases/b.toml"});
    CHECK_THAT(read("calls"), Contains("run --no-profile --variant 2 --report "));
}

TEST_CASE_METHOD(Suite, "failures, crashes and malformed cases do not stop the others") {
    add("c/1.toml", "echo wrong byte >&2; exit 1");
    add("c/2.toml", "exit 3");
    add("c/3.toml", "ulimit -c 0; kill -SEGV $$");
    add("c/4.toml", "true", "blocks = = 2\n");
    add("c/5.toml", "rm \"${@: -2:1}/report.json\"");
    add("c/6.toml", "true");
    const auto result = run({"c", "--junit", "r.xml"});
    CHECK(result.status == 1);
    CHECK_THAT(result.out, Contains("    wrong byte\n") && Contains("c/3.toml: crashed with signal 11") &&
                               Contains("c/4.toml: malformed case") &&
                               Contains("c/5.toml: it ended without a report") && EndsWith("1 passed, 5 failed\n"));
    CHECK(query("r.xml", "concat(/*/@tests, /*/@failures, /*/@errors)") == "623");
    CHECK(query("r.xml", "//testcase[6]//property[@name='cycles']/@value") == "42");
}

TEST_CASE_METHOD(Suite, "a case whose name is in capitals counts, and one that the system kills gets advice") {
    add("c/A.TOML", "kill -KILL $$");
    CHECK_THAT(run({"c"}).out, Contains("FAIL c/A.TOML: killed by signal 9, as when memory runs out"));
}

TEST_CASE_METHOD(Suite, "a case that hangs is killed with its children") {
    add("hang.toml", kHang + std::string("wait"));
    const auto result = run({"hang.toml", "--timeout", "0.3"});
    CHECK(result.status == 1);
    CHECK_THAT(result.out, Contains("timed out after 0.3 s"));
    CHECK(is_lock_free());
}

TEST_CASE_METHOD(Suite, "an interrupted run kills its cases, and reports them as unfinished") {
    add("c/1.toml", "true");
    add("c/2.toml", kHang + std::string("kill -TERM $PPID; wait"));
    add("c/3.toml", "true");
    const auto result = run({"c", "-j1", "--junit", "r.xml"});
    CHECK(result.status == 143);
    CHECK_THAT(result.out, EndsWith("1 passed, 0 failed, 2 unfinished\n"));
    CHECK(query("r.xml", "count(//error)") == "2");
    CHECK(is_lock_free());
}

TEST_CASE_METHOD(Suite, "any bytes in names and output stay text") {
    add("<&\"\n\xff中.toml", R"(printf ']]></failure>\0\033[0m\xed\xa0\x80\xef\xbf\xbf文\xe4'; exit 1)");
    CHECK(run({".", "--junit", "r.xml"}).status == 1);
    CHECK(query("r.xml", "//testcase/@name") == R"(<&"\x0a\xff中.toml)");
    CHECK(query("r.xml", "//failure") == R"(]]></failure>\x00\x1b[0m\xed\xa0\x80\xef\xbf\xbf文\xe4)");
}

TEST_CASE_METHOD(Suite, "shards run under GNU parallel, and merge into the whole suite") {
    add("c/a.toml", "true", "[matrix]\nblocks = [1, 2, 3, 4]\n");
    add("c/b.toml", "echo why; exit 1");
    const auto shards =
        test::run_command({"env", "PARALLEL_HOME=" + path().string(), "parallel", "--quote", SUITE_DRIVER, "c",
                           "--shard", "{}/3", "--junit", "{}.xml", ":::", "1", "2", "3"},
                          *this);
    CHECK(shards.status == 1);  // the number that failed
    const auto merged = run({"--merge", "3.xml", "1.xml", "2.xml", "--junit", "all.xml"});
    CHECK(merged.status == 1);
    CHECK_THAT(merged.out, EndsWith("4 passed, 1 failed\n"));
    CHECK(query("all.xml", "count(//testcase[not(@name = preceding::testcase/@name)])") == "5");
    CHECK(query("all.xml", "//testsuite[2]//failure") == "why\n");

    CHECK_THAT(run({"--merge", "1.xml", "3.xml"}).err, Contains("shard 2/3 are missing"));
    CHECK_THAT(run({"--merge", "all.xml", "3.xml"}).err, Contains("3/3 is given twice"));
    CHECK_THAT(run({"--merge", "c/a.toml"}).err, Contains("as XML"));
    CHECK(run({"c", "--shard", "9/9", "--junit", "empty.xml"}).status == 0);
    CHECK_THAT(run({"--merge", "1.xml", "empty.xml"}).err, Contains("5 tests in 9 shards"));
}

TEST_CASE_METHOD(Suite, "wrong usage runs nothing") {
    add("a.toml", "true");
    for (const char* option : {"--shard=0/2", "--shard=3/2", "--shard=1", "--jobs=-1", "--timeout=nan", "--checks=rice",
                               "--config=none", "--junit=bin", "--junit=a.toml", "--junit=A.TOML", "missing"}) {
        CAPTURE(option);
        CHECK(run({"a.toml", option}).status == 2);
    }
    CHECK_THAT(run({"a.toml", "bin"}).err, Contains("found no case in bin"));
    CHECK_FALSE(fs::exists(path() / "calls"));
}

TEST_CASE_METHOD(Suite, "the pool runs jobs side by side, and keeps the ends of long output") {
    const auto job = [&](const std::string& script) {
        return support::Job{
            [=, this](const fs::path&) { return std::vector<std::string>{"/bin/sh", "-c", script, path()}; }, {}};
    };
    std::vector<support::JobResult> results(2);
    support::run_jobs({job("until [ -e \"$0/go\" ]; do sleep 0.01; done; exit 7"), job("touch \"$0/go\"; seq 100000")},
                      {2, 60}, [&](size_t index, const support::JobResult& result) { results[index] = result; });
    CHECK(results[0].status == 7);
    CHECK(results[1].output.size() < 70000);
    CHECK_THAT(results[1].output, Catch::StartsWith("1\n2\n") && Contains("left out") && EndsWith("\n100000\n"));
}

}  // namespace
}  // namespace davsim
