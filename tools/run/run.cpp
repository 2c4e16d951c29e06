// The steps of `davsim run`: check the input, run the program, report.
#include "tools/run/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "model/base/settings/settings.h"
#include "runtime/host/choices/check_names.h"
#include "runtime/host/choices/log_levels.h"
#include "runtime/host/choices/protocol.h"
#include "tools/operator/choice.h"
#include "tools/report/page.h"
#include "tools/run/gdb/debugger.h"
#include "tools/run/profile_files.h"
#include "tools/run/report.h"
#include "tools/run/report_folder.h"
#include "tools/run/run_case.h"
#include "tools/run/watch/watching.h"
#include "tools/support/bad_input.h"
#include "tools/support/guard.h"
#include "tools/support/memory_advice.h"

namespace davsim::run {
namespace {

namespace fs = std::filesystem;

Outcome write_report(const fs::path& folder, const Options& options, const fs::path& journal, const RunFacts& facts) {
    prepare_report_folder(folder);  // again, since test scripts often clear their output folder
    Outcome outcome;
    write_report_file(folder, kReportName, [&](std::ostream& out) { outcome = digest_journal(journal, facts, &out); });
    if (!options.profiles || !outcome.record) return outcome;
    write_report_file(folder, report::kPageName, [&](std::ostream& out) { report::write_page(*outcome.record, out); });
    write_profile_files(folder, *outcome.record, options.waveform);
    return outcome;
}

std::string list_of(model::Checks checks) {
    return checks == model::Checks{} ? "off" : fmt::to_string(fmt::join(host::names_of(checks), ","));
}

std::string lines_of(const host::Suppressions& suppressions) {
    std::string lines;
    for (const host::Suppression& suppression : suppressions) lines += suppression.text() + '\n';
    return lines;
}

// A program remembers the runtime that it was built with. Another release's would model another chip than the report
// describes, and write a journal that this one does not know.
void prefer_own_runtime(const fs::path& installation) {
    constexpr const char* kVariable = "LD_LIBRARY_PATH";
    std::string folders = installation / "lib";
    if (const char* others = std::getenv(kVariable); others && *others) folders += fmt::format(":{}", others);
    setenv(kVariable, folders.c_str(), 1);
}

std::string describe_unused_suppressions(const Summary& summary, const host::Suppressions& suppressions) {
    const bool failed = !std::ranges::all_of(summary.launches, &LaunchSummary::completed);
    std::set<std::string> passed_over = summary.used_suppressions;
    std::string text;
    for (const host::Suppression& suppression : suppressions) {
        if (!passed_over.insert(suppression.text()).second) continue;
        text += fmt::format("davsim: note: {} suppressed nothing{}\n", suppression.text(),
                            failed ? "; a finding that ends its launch cannot be suppressed" : "");
    }
    return text;
}

std::optional<Skipped> describe(model::Skip skip) {
    switch (skip) {
        case model::Skip::Mmad:
            return Skipped{
                "mmad",
                "Timing only: Mmad's arithmetic was skipped, so products and all that follows from them are wrong."};
        case model::Skip::Values:
            return Skipped{"values", "Timing only: no pipe computed or copied anything, and no check ran."};
        case model::Skip::Timing:
            return Skipped{"timing", "Values only: timing was skipped, so the cycles mean nothing."};
        default: return std::nullopt;
    }
}

RunFacts facts_of(const Options& options, const model::Config& config, support::Ending ending, const Judge& judge,
                  std::string_view operator_json) {
    const model::Skip skip = model::skip_setting(config);
    const model::Checks checks = skip == model::Skip::Values ? model::Checks{} : options.checks;
    return {options.command, config, checks, ending, judge, describe(skip), options.warnings_as_errors, operator_json};
}

void print_summary(const Summary& summary, const Options& options, const RunFacts& facts) {
    const support::Ending& ending = facts.ending;
    std::string text;
    if (!summary.launches.empty() || (summary.unfinished_kernel.empty() && facts.operator_json.empty())) {
        text = describe_launches(summary.launches, options.config) + describe_tilings(summary.tilings) +
               describe_tuning(summary.launches);
    }
    const std::string during =
        summary.unfinished_kernel.empty() ? "" : " while running kernel " + summary.unfinished_kernel;
    if (options.gdb && ending.status == kNoStatusUnderGdb) {
        text += fmt::format("davsim: the program did not run to its end under gdb{}\n", during);
    } else if (ending.signal != 0) {
        text += fmt::format("davsim: the program was killed by signal {} ({}){}\n", ending.signal,
                            strsignal(ending.signal), during);
    } else if (!during.empty() || (ending.status != 0 && summary.errors == 0)) {
        text += fmt::format("davsim: the program exited with status {}{}\n", ending.status, during);
    }
    if (ending.status == 128 + SIGKILL) {
        text += fmt::format("davsim: unless someone sent signal 9, {}\ndavsim: {}\n", support::kWhyKilled,
                            support::kMemoryAdvice);
    } else if (ending.status == 0 && !during.empty()) {
        text +=
            fmt::format("davsim: if the system killed that process for lack of memory, {}\n", support::kMemoryAdvice);
    }
    if (facts.skipped) text += fmt::format("davsim: {}\n", facts.skipped->caveat);
    text += describe_unused_suppressions(summary, options.suppressions);
    text += "davsim: " + describe_findings(summary);
    if (facts.warnings_as_errors && summary.warnings > 0) text += " (warnings count as errors)";
    if (facts.checks != model::Checks::all()) text += " (checks: " + list_of(facts.checks) + ")";
    if (options.report_folder)
        text += "; the report is " +
                (*options.report_folder / (options.profiles ? report::kPageName : kReportName)).string();
    fmt::print(stderr, "{}\n", text);
}

}  // namespace

model::Config checked_config(const fs::path& installation, const Options& options) {
    model::Config config = model::Config::load(host::bundled_configs(installation), options.config, options.overrides);
    [[maybe_unused]] const model::Settings checked(config);
    return config;
}

void prepare_log_file(const Options& options) {
    if (!options.log_file) return;
    const fs::path file = fs::absolute(*options.log_file);
    std::error_code ignored;  // opening the file gives the reason
    fs::create_directories(file.parent_path(), ignored);
    if (!std::ofstream(file))
        throw BadInput(fmt::format("cannot write the log '{}': {}", options.log_file->string(), std::strerror(errno)));
}

// Paths are absolute, because the program may change folder before its first ACL call.
void pass_to_runtime(const fs::path& installation, const Options& options, const std::string& journal) {
    const bool is_name = model::Config::is_bundled(host::bundled_configs(installation), options.config);
    setenv(host::kConfigVariable, is_name ? options.config.c_str() : fs::absolute(options.config).c_str(), 1);
    setenv(host::kOverridesVariable, fmt::to_string(fmt::join(options.overrides, "\n")).c_str(), 1);
    setenv(host::kChecksVariable, list_of(options.checks).c_str(), 1);
    setenv(host::kSuppressVariable, lines_of(options.suppressions).c_str(), 1);
    options.profiles ? setenv(host::kProfileVariable, "1", 1) : unsetenv(host::kProfileVariable);
    setenv(host::kJournalVariable, journal.c_str(), 1);
    if (options.log) setenv(host::kLogVariable, options.log->c_str(), 1);
    if (options.log_file) setenv(host::kLogFileVariable, fs::absolute(*options.log_file).c_str(), 1);
}

void report_on(const Options& options, const model::Config& config, const fs::path& journal, support::Ending ending,
               std::string_view operator_json) {
    write_report(*options.report_folder, options, journal, facts_of(options, config, ending, {}, operator_json));
}

int run_and_report(const fs::path& installation, const Options& options, const model::Config& config,
                   const std::vector<std::string>& command, const CaseParts& parts) {
    const auto& [judge, amend, choice] = parts;
    const watch::Watching watching(options.watches, config);
    if (options.report_folder) prepare_report_folder(*options.report_folder);
    const TemporaryFile journal(fs::temp_directory_path());
    pass_to_runtime(installation, options, journal.path());
    const std::string operator_json = choice ? json_of(*choice) : "";
    if (choice) fmt::print(stderr, "{}", operators::describe(*choice));
    const support::Ending ending =
        support::run_in_foreground(options.gdb ? under_gdb(installation, *options.gdb, command) : command);
    watching.show();
    RunFacts facts = facts_of(options, config, ending, judge, operator_json);
    facts.amend = amend;

    const Outcome outcome = options.report_folder ? write_report(*options.report_folder, options, journal.path(), facts)
                                                  : digest_journal(journal.path(), facts, nullptr);
    print_summary(outcome.summary, options, facts);
    if (outcome.verdict) fmt::print(stderr, "{}", outcome.verdict->describe(outcome.status));
    return outcome.status;
}

int run(const fs::path& installation, const std::vector<std::string>& arguments) {
    const std::optional<Options> options = parse_options(arguments);
    if (!options) return 0;
    support::continue_under_guard();
    if (options->names_case()) return run_case(installation, *options);
    const model::Config config = checked_config(installation, *options);
    prepare_log_file(*options);
    prefer_own_runtime(installation);
    return run_and_report(installation, *options, config, options->command);
}

}  // namespace davsim::run
