#include "tools/sweep/sweep.h"

#include <fmt/core.h>

#include <iostream>

#include "model/base/config/config.h"
#include "runtime/host/choices/protocol.h"
#include "tools/case/variants.h"
#include "tools/data/whole_file.h"
#include "tools/run/report_folder.h"
#include "tools/support/bad_input.h"
#include "tools/support/command_line.h"
#include "tools/support/file_names.h"
#include "tools/sweep/ranking.h"
#include "tools/test/progress.h"
#include "tools/test/runs.h"

namespace davsim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUsage = R"(Usage: davsim sweep [OPTIONS] CASE.toml

Runs every variant of a case's [matrix], ranks the correct ones by cycles, and says what is wrong
with the others.

)";

constexpr const char* kNotes = R"(
Exit status: 0 if any variant is correct; 1 if none is; 2 for wrong usage or bad input.

Examples:
  davsim sweep cases/softmax.toml
  davsim sweep cases/softmax.toml --jobs 8 --csv ranking.csv --report sweep
)";

std::vector<suite::Test> variants_of(const fs::path& file) {
    std::vector<suite::Test> tests;
    for (const cases::Variant& variant : cases::list_variants(file))
        tests.push_back({file, tests.size() + 1, variant.name, "", tests.size() + 1});
    if (tests.front().variant_name.empty())
        throw BadInput(fmt::format("{}: it has no [matrix] to sweep; `davsim run` runs it", file.string()));
    return tests;
}

// Returns the signal that interrupted them, or 0.
int run_variants(const std::vector<suite::Test>& tests, const fs::path& installation, const suite::RunOptions& options,
                 std::vector<Entry>& entries) {
    if (options.report_folder) run::prepare_variant_folders(*options.report_folder, tests.size());
    std::vector<support::Job> jobs;
    for (const suite::Test& test : tests) {
        const fs::path kept = options.report_folder ? *options.report_folder / std::to_string(test.variant) : "";
        jobs.push_back(suite::job_for(test, installation, options, kept));
    }
    suite::Progress progress(tests.size());
    const int signal = support::run_jobs(jobs, options.limits, [&](size_t index, const support::JobResult& result) {
        suite::Outcome& outcome = entries[index].outcome;
        suite::record_result(result, options.limits, outcome);
        add_details(result.report, entries[index]);
        // Wrong variants are to be expected in a sweep, and their reason says enough.
        if (outcome.kind == suite::Outcome::Kind::Failed) outcome.output.clear();
        progress.add(outcome);
        if (result.status == host::kExitBadInput && result.output.starts_with("davsim: "))
            outcome.reason += result.output.substr(0, result.output.find('\n')).substr(std::size("davsim") - 1);
    });
    progress.close();
    return signal;
}

}  // namespace

int sweep(const fs::path& installation, const std::vector<std::string>& arguments) {
    auto described = support::no_options();
    suite::describe_run_options(described);
    described.add_options()("csv", support::text_value("FILE"), "write the ranking as CSV");
    const auto line = support::parse_command_line({"sweep", kUsage, kNotes}, described, arguments);
    if (!line) return 0;
    const std::optional<fs::path> csv = line->text("csv");
    if (csv && support::has_extension(*csv, ".toml"))
        throw BadInput(fmt::format("--csv is '{}'; expected the name of a CSV file", csv->string()));
    if (line->operands.size() != 1) throw BadInput("expected one case file; see `davsim sweep --help`");
    const suite::RunOptions options = suite::read_run_options(*line);
    if (options.config) model::Config::load(host::bundled_configs(installation), *options.config, {});

    const std::vector<suite::Test> tests = variants_of(line->operands.front());
    std::vector<Entry> entries;
    for (const suite::Test& test : tests) {
        entries.push_back({test.variant, suite::outcome_before_running(test)});
        entries.back().outcome.name = test.variant_name;
    }
    // This finds an unwritable file before a long run, and leaves no old ranking behind a run that is killed.
    if (csv) data::write_whole_file(*csv, {csv_of(entries)});
    const int signal = run_variants(tests, installation, options, entries);
    rank(entries);
    if (csv) data::write_whole_file(*csv, {csv_of(entries)});
    std::cout << describe_ranking(entries) << std::flush;
    if (signal != 0) return 128 + signal;
    return entries.front().is_correct() ? 0 : 1;
}

}  // namespace davsim::sweep
