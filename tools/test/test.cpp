// The steps of `davsim test`: find the tests, run this shard's, and report.
#include "tools/test/test.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "tools/support/bad_input.h"
#include "tools/test/junit.h"
#include "tools/test/options.h"
#include "tools/test/progress.h"
#include "tools/test/runs.h"

namespace davsim::suite {
namespace {

namespace fs = std::filesystem;

fs::path report_folder_of(const Test& test, const RunOptions& options) {
    if (!options.report_folder) return {};
    return *options.report_folder / fmt::format("{:04}-{}", test.number, test.file.stem().string());
}

void hold_to_baseline(const CycleGate& gate, Outcome& outcome) {
    std::string regression = gate.regression_of(result_of(outcome));
    if (regression.empty()) return;
    outcome.kind = Outcome::Kind::Failed;
    outcome.reason = std::move(regression);
}

// Returns the signal that interrupted them, or 0.
int run_tests(const std::vector<Test>& tests, const fs::path& installation, const RunOptions& options,
              const CycleGate& gate, std::vector<Outcome>& outcomes) {
    Progress progress(tests.size());
    std::vector<support::Job> jobs;
    std::vector<Outcome*> outcome_of_job;
    for (size_t at = 0; at < tests.size(); ++at) {
        if (tests[at].variant == 0) {
            progress.add(outcomes[at]);
        } else {
            jobs.push_back(job_for(tests[at], installation, options, report_folder_of(tests[at], options)));
            outcome_of_job.push_back(&outcomes[at]);
        }
    }
    const int signal = support::run_jobs(jobs, options.limits, [&](size_t index, const support::JobResult& result) {
        Outcome& outcome = *outcome_of_job[index];
        record_result(result, options.limits, outcome);
        hold_to_baseline(gate, outcome);
        progress.add(outcome);
    });
    progress.close();
    return signal;
}

// Also for a test that left no report, so that `davsim diff` does not take it for one that has gone.
void keep_results(const std::vector<Test>& tests, const std::vector<Outcome>& outcomes, const RunOptions& options) {
    for (size_t at = 0; options.report_folder && at < tests.size(); ++at)
        diff::write_test_result(report_folder_of(tests[at], options), result_of(outcomes[at]));
}

int conclude(const std::vector<ShardResults>& shards, const Options& options, const CycleGate& gate) {
    if (options.junit) write_junit(*options.junit, shards);
    std::vector<diff::TestResult> results;
    for (const ShardResults& shard : shards)
        std::ranges::transform(shard.outcomes, std::back_inserter(results), result_of);
    std::cout << gate.conclude(results);
    return print_summary(shards) ? 0 : 1;
}

int merge(const Options& options) {
    std::vector<ShardResults> shards = merge_junit(options.paths);
    std::vector<std::string> names;
    for (const ShardResults& shard : shards) {
        if (options.baselines.any() && shard.chip != shards[0].chip)
            throw BadInput("the shards differ in --config or --set, so no one baseline is for all of them");
        std::ranges::transform(shard.outcomes, std::back_inserter(names), &Outcome::name);
    }
    const CycleGate gate(options.baselines, shards[0].chip, names);
    for (ShardResults& shard : shards) {
        for (Outcome& outcome : shard.outcomes) hold_to_baseline(gate, outcome);
    }
    return conclude(shards, options, gate);
}

}  // namespace

int test(const fs::path& installation, const std::vector<std::string>& arguments) {
    const std::optional<Options> options = parse_options(arguments);
    if (!options) return 0;
    if (options->merge) return merge(*options);

    // One message is better than the same from every test.
    const Chip chip = chip_of(installation, options->runs.config, options->runs.overrides, options->baselines);
    const std::vector<Test> all = find_tests(options->paths);
    const std::vector<Test> tests = tests_of(options->shard, all);
    std::vector<std::string> names;
    std::ranges::transform(all, std::back_inserter(names), &Test::name);
    const CycleGate gate(options->baselines, chip, names);

    std::vector<ShardResults> shards{{options->shard, all.size(), {}, chip}};
    for (const Test& test : tests) shards[0].outcomes.push_back(outcome_before_running(test));
    // This finds an unwritable file before a long run, and leaves no old success behind a run that is killed.
    if (options->junit) write_junit(*options->junit, shards);
    const int signal = run_tests(tests, installation, options->runs, gate, shards[0].outcomes);
    const int status = conclude(shards, *options, gate);
    keep_results(tests, shards[0].outcomes, options->runs);
    return signal != 0 ? 128 + signal : status;
}

}  // namespace davsim::suite
