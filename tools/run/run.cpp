// The steps of `davsim run`: check the input, run the program, report.
#include "tools/run/run.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "model/settings.h"
#include "runtime/host/check_names.h"
#include "runtime/host/protocol.h"
#include "tools/run/options.h"
#include "tools/run/report.h"

namespace davsim::run {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReportName = "report.json";

[[noreturn]] void cannot_write(const fs::path& folder,
                               const std::error_code& error = {errno, std::generic_category()}) {
    throw std::runtime_error(fmt::format("cannot write to the folder '{}': {}", folder.string(), error.message()));
}

// A new, empty file that is removed unless it has been renamed.
class TemporaryFile {
public:
    explicit TemporaryFile(const fs::path& folder) : path_(fs::absolute(folder / ".davsim-XXXXXX")) {
        const int file = mkstemp(path_.data());
        if (file < 0) cannot_write(folder);
        close(file);
    }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() { unlink(path_.c_str()); }

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

// Finds out before a long run that its report could not be written. An old report goes, lest it pass for this run's.
void prepare_report_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error) fs::remove(folder / kReportName, error);
    if (error) cannot_write(folder, error);
    const TemporaryFile probe(folder);
}

// Readers see a whole report or none.
Summary write_report(const fs::path& folder, const fs::path& journal, const RunFacts& facts) {
    prepare_report_folder(folder);  // again, since test scripts often clear their output folder
    const TemporaryFile draft(folder);
    unlink(draft.path().c_str());  // made anew, so that it gets the user's usual permissions
    std::ofstream stream(draft.path());
    Summary summary = digest_journal(journal, facts, &stream);
    stream.close();
    if (!stream || std::rename(draft.path().c_str(), (folder / kReportName).c_str()) != 0) cannot_write(folder);
    return summary;
}

std::string list_of(model::Checks checks) {
    return checks == model::Checks{} ? "off" : fmt::to_string(fmt::join(host::names_of(checks), ","));
}

std::string lines_of(const host::Suppressions& suppressions) {
    std::string lines;
    for (const host::Suppression& suppression : suppressions) lines += suppression.text() + '\n';
    return lines;
}

// Paths are absolute, because the program may change folder before its first ACL call.
void pass_to_runtime(const Options& options, const fs::path& bundled, const std::string& journal) {
    const bool is_name = model::Config::is_bundled(bundled, options.config);
    setenv(host::kConfigVariable, is_name ? options.config.c_str() : fs::absolute(options.config).c_str(), 1);
    setenv(host::kOverridesVariable, fmt::to_string(fmt::join(options.overrides, "\n")).c_str(), 1);
    setenv(host::kChecksVariable, list_of(options.checks).c_str(), 1);
    setenv(host::kSuppressVariable, lines_of(options.suppressions).c_str(), 1);
    setenv(host::kJournalVariable, journal.c_str(), 1);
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

void print_summary(const Summary& summary, const Options& options, const Ending& ending) {
    std::string text;
    if (!summary.launches.empty() || summary.unfinished_kernel.empty()) {
        text = describe_launches(summary.launches, options.config);
    }
    const std::string during =
        summary.unfinished_kernel.empty() ? "" : " while running kernel " + summary.unfinished_kernel;
    if (ending.signal != 0) {
        text += fmt::format("davsim: the program was killed by signal {} ({}){}\n", ending.signal,
                            strsignal(ending.signal), during);
    } else if (!during.empty() || (ending.status != 0 && summary.errors == 0)) {
        text += fmt::format("davsim: the program exited with status {}{}\n", ending.status, during);
    }
    text += describe_unused_suppressions(summary, options.suppressions);
    text += "davsim: " + describe_findings(summary);
    if (options.checks != model::Checks::all()) text += " (checks: " + list_of(options.checks) + ")";
    if (options.report_folder) text += "; the report is " + (*options.report_folder / kReportName).string();
    fmt::print(stderr, "{}\n", text);
}

}  // namespace

int run(const fs::path& installation, const std::vector<std::string>& arguments) {
    const std::optional<Options> options = parse_options(arguments);
    if (!options) return 0;

    const fs::path bundled = host::bundled_configs(installation);
    const model::Config config = model::Config::load(bundled, options->config, options->overrides);
    [[maybe_unused]] const model::Settings checked(config);
    if (options->report_folder) prepare_report_folder(*options->report_folder);

    const TemporaryFile journal(fs::temp_directory_path());
    pass_to_runtime(*options, bundled, journal.path());
    const RunFacts facts{options->command, config, options->checks, run_child(options->command)};

    const Summary summary = options->report_folder ? write_report(*options->report_folder, journal.path(), facts)
                                                   : digest_journal(journal.path(), facts, nullptr);
    print_summary(summary, *options, facts.ending);
    return exit_status(summary, facts.ending);
}

}  // namespace davsim::run
