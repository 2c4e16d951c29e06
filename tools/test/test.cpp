// The steps of `davsim test`: find the tests, run this shard's, and report.
#include "tools/test/test.h"

#include <fmt/format.h>

#include "model/base/config/config.h"
#include "runtime/host/choices/protocol.h"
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

// Returns the signal that interrupted them, or 0.
int run_tests(const std::vector<Test>& tests, const fs::path& installation, const RunOptions& options,
              std::vector<Outcome>& outcomes) {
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
        progress.add(outcome);
    });
    progress.close();
    return signal;
}

int conclude(const std::vector<ShardResults>& shards, const Options& options) {
    if (options.junit) write_junit(*options.junit, shards);
    return print_summary(shards) ? 0 : 1;
}

}  // namespace

int test(const fs::path& installation, const std::vector<std::string>& arguments) {
    const std::optional<Options> options = parse_options(arguments);
    if (!options) return 0;
    if (options->merge) return conclude(merge_junit(options->paths), *options);

    // One message is better than the same from every test.
    if (const auto& config = options->runs.config)
        model::Config::load(host::bundled_configs(installation), *config, {});
    const std::vector<Test> all = find_tests(options->paths);
    const std::vector<Test> tests = tests_of(options->shard, all);

    std::vector<ShardResults> shards{{options->shard, all.size(), {}}};
    for (const Test& test : tests) shards[0].outcomes.push_back(outcome_before_running(test));
    // This finds an unwritable file before a long run, and leaves no old success behind a run that is killed.
    if (options->junit) write_junit(*options->junit, shards);
    const int signal = run_tests(tests, installation, options->runs, shards[0].outcomes);
    const int status = conclude(shards, *options);
    return signal != 0 ? 128 + signal : status;
}

}  // namespace davsim::suite
