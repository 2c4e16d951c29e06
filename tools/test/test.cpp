// The steps of `davsim test`: find the tests, run this shard's, and report.
#include "tools/test/test.h"

#include <fmt/format.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "model/config/config.h"
#include "runtime/host/protocol.h"
#include "tools/bad_input.h"
#include "tools/test/junit.h"
#include "tools/test/options.h"
#include "tools/test/progress.h"

namespace davsim::suite {
namespace {

namespace fs = std::filesystem;
using Kind = Outcome::Kind;

pool::Job job_for(const Test& test, const fs::path& installation, const Options& options) {
    const auto command = [&test, &installation, &options](const fs::path& report_folder) {
        std::vector<std::string> words{installation / "bin/davsim", "run"};
        words.insert(words.end(), options.for_run.begin(), options.for_run.end());
        const fs::path file = test.file.native().starts_with('-') ? "." / test.file : test.file;
        words.insert(words.end(), {"--variant", std::to_string(test.variant), "--report", report_folder, file});
        return words;
    };
    if (!options.report_folder) return {command, {}};
    return {command,
            fs::absolute(*options.report_folder) / fmt::format("{:04}-{}", test.number, test.file.stem().string())};
}

std::optional<uint64_t> cycles_in(const std::string& report) {
    try {
        const nlohmann::json parsed = nlohmann::json::parse(report);
        std::optional<uint64_t> cycles;
        for (const auto& launch : parsed.at("launches"))
            cycles = cycles.value_or(0) + launch.at("cycles").get<uint64_t>();
        return cycles;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

std::pair<Kind, std::string> verdict_on(const pool::Result& result, const pool::Limits& limits) {
    if (result.timed_out) return {Kind::Error, fmt::format("timed out after {:g} s", limits.seconds)};
    switch (result.status) {
        case 0:
            if (result.report.empty()) return {Kind::Error, "it ended without a report"};
            return {Kind::Passed, ""};
        case 1: return {Kind::Failed, "wrong data or too many cycles"};
        case 2: return {Kind::Error, "bad input"};
        case 3: return {Kind::Failed, "findings"};
        default:
            if (result.status <= 128) return {Kind::Error, fmt::format("exited with status {}", result.status)};
            const int signal = result.status - 128;
            return {Kind::Error, fmt::format("crashed with signal {} ({})", signal, strsignal(signal))};
    }
}

Outcome outcome_before_running(const Test& test) {
    const std::string_view reason = test.variant == 0 ? "malformed case" : kUnfinished;
    return {test.file, test.name(), Kind::Error, std::string(reason), test.problem, 0, std::nullopt};
}

// Returns the signal that interrupted them, or 0.
int run_tests(const std::vector<Test>& tests, const fs::path& installation, const Options& options,
              std::vector<Outcome>& outcomes) {
    Progress progress(tests.size());
    std::vector<pool::Job> jobs;
    std::vector<Outcome*> outcome_of_job;
    for (size_t at = 0; at < tests.size(); ++at) {
        if (tests[at].variant == 0) {
            progress.add(outcomes[at]);
        } else {
            jobs.push_back(job_for(tests[at], installation, options));
            outcome_of_job.push_back(&outcomes[at]);
        }
    }
    const int signal = pool::run_jobs(jobs, options.limits, [&](size_t index, const pool::Result& result) {
        Outcome& outcome = *outcome_of_job[index];
        std::tie(outcome.kind, outcome.reason) = verdict_on(result, options.limits);
        outcome.output = result.output;
        outcome.seconds = result.seconds;
        outcome.cycles = cycles_in(result.report);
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
    if (options->config) model::Config::load(host::bundled_configs(installation), *options->config, {});
    const std::vector<Test> all = find_tests(options->paths);
    if (all.empty()) throw BadInput(fmt::format("found no case in {}", fmt::join(options->paths, ", ")));
    const std::vector<Test> tests = tests_of(options->shard, all);

    std::vector<ShardResults> shards{{options->shard, all.size(), {}}};
    for (const Test& test : tests) shards[0].outcomes.push_back(outcome_before_running(test));
    // This finds an unwritable file before a long run, and leaves no old success behind a run that is killed.
    if (options->junit) write_junit(*options->junit, shards);
    const int signal = run_tests(tests, installation, *options, shards[0].outcomes);
    const int status = conclude(shards, *options);
    return signal != 0 ? 128 + signal : status;
}

}  // namespace davsim::suite
