// Takes each set-and-wait pair out of the double-buffered examples in turn. Each mutant must be found to race,
// unless its pair is listed as redundant.
#include <algorithm>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/command.h"

using namespace davsim::test;

namespace {

// Two pairs that give the same order. Either may go, but not both.
struct Redundancy {
    std::string first, second, why;
};

struct Example {
    std::vector<std::string> command;  // with a shape that fills every buffer more than once
    size_t pairs;
    std::vector<Redundancy> redundancies = {};
};

struct Run {
    CommandResult result;
    nlohmann::json findings;
};

Run run_without(const std::vector<std::string>& pairs, const Example& example) {
    std::string dropped = "DROP_PAIRS=";
    for (const std::string& pair : pairs) dropped += pair + ";";
    const std::string preload = "LD_PRELOAD=" DROP_PAIR_LIBRARY,
                      program = EXAMPLES_FOLDER "/" + example.command.front();
    const ScratchFolder folder;
    std::vector<std::string> argv{davsim_command(), "run",   "--report", ".",         "env",
                                  preload,          dropped, program,    "--blocks=1"};
    argv.insert(argv.end(), example.command.begin() + 1, example.command.end());
    CommandResult result = run_command(argv, folder);
    return {std::move(result), nlohmann::json::parse(folder.read("report.json"))["findings"]};
}

std::vector<std::string> pairs_in(const std::string& output) {
    const std::string prefix = "pair: ";
    std::vector<std::string> pairs;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(prefix)) pairs.push_back(line.substr(prefix.size()));
    }
    return pairs;
}

bool is_race(const nlohmann::json& finding) { return finding["kind"] == "race" && finding["severity"] == "error"; }

void check_caught(const Run& run) {
    INFO(run.result.err);
    CHECK(run.result.status == 3);
    CHECK(std::any_of(run.findings.begin(), run.findings.end(), is_race));
}

void check_correct(const Run& run) {
    INFO(run.result.err);
    CHECK(run.result.status == 0);
    CHECK(run.findings.empty());
}

void check_mutants(const Example& example) {
    const Run whole = run_without({}, example);
    check_correct(whole);
    std::vector<std::string> pairs = pairs_in(whole.result.out);
    CHECK(pairs.size() == example.pairs);

    for (const Redundancy& redundancy : example.redundancies) {
        CAPTURE(redundancy.first, redundancy.second, redundancy.why);
        for (const std::string& pair : {redundancy.first, redundancy.second}) {
            CHECK(std::erase(pairs, pair) == 1);
            check_correct(run_without({pair}, example));
        }
        check_caught(run_without({redundancy.first, redundancy.second}, example));
    }
    for (const std::string& pair : pairs) {
        CAPTURE(pair);
        check_caught(run_without({pair}, example));
    }
}

}  // namespace

TEST_CASE("mutants of softmax are caught") { check_mutants({{"softmax", "--rows=40", "--cols=64"}, 8}); }

TEST_CASE("mutants of group_quant are caught") {
    // Locks 2 and 3 belong to the queue of results, and 4 and 5 to that of scales. A TQue always takes its own.
    const std::string filled = "V fills both buffers before it queues either";
    const std::string stored = "MTE3 stores both buffers before it frees either";
    check_mutants({{"group_quant", "--rows=20", "--cols=512", "--group=32"},
                   12,
                   {{"lock 2 to MTE3", "lock 4 to MTE3", filled},
                    {"lock 3 to MTE3", "lock 5 to MTE3", filled},
                    {"lock 2 to V", "lock 4 to V", stored},
                    {"lock 3 to V", "lock 5 to V", stored}}});
}

TEST_CASE("mutants of quant_mx are caught") { check_mutants({{"quant_mx", "--shape=20,256", "--tile=4,256"}, 8}); }

TEST_CASE("mutants of quant_matmul are caught") {
    check_mutants({{"quant_matmul", "--m=16", "--n=272", "--k=384"}, 10});
}

TEST_CASE("mutants of grouped_matmul are caught") {
    check_mutants({{"grouped_matmul", "--rows=16,16", "--n=32", "--k=640"}, 24});
}
