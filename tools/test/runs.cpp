#include "tools/test/runs.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>

#include "runtime/host/choices/check_names.h"
#include "tools/run/report_folder.h"

namespace davsim::suite {
namespace {

namespace fs = std::filesystem;
using Kind = Outcome::Kind;

void read_report(const std::string& text, Outcome& outcome) {
    using nlohmann::json;
    const json report = json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!report.is_object()) return;
    for (const json& launch : report.at("launches"))
        outcome.cycles = outcome.cycles.value_or(0) + launch.at("cycles").get<uint64_t>();
    outcome.skips_timing = report.value("skipped", json()) == "timing";
    Caveats& caveats = outcome.caveats;
    for (const json& finding : report.at("findings")) caveats.warnings += finding.at("severity") == "warning" ? 1 : 0;
    caveats.checks_off = host::names_of(model::Checks::all()).size() - report.at("checks").size();
    caveats.all_checks_off = report.at("checks").empty();
    uint64_t elements = 0;
    for (const json& argument : report.at("case").at("arguments")) elements += argument.at("elements").get<uint64_t>();
    caveats.compares_nothing = elements == 0 && outcome.kind == Kind::Passed;
}

// A run without a profile has its report in a temporary folder, which is gone by now.
std::string without_temporary_report(std::string output) {
    const size_t start = output.rfind("; the report is "), end = output.find('\n', start);
    if (end != output.npos && std::string_view(output).substr(0, end).ends_with(run::kReportName))
        output.erase(start, end - start);
    return output;
}

std::pair<Kind, std::string> verdict_on(const support::JobResult& result, const support::JobLimits& limits) {
    if (result.timed_out) return {Kind::Error, fmt::format("timed out after {:g} s", limits.seconds)};
    switch (result.status) {
        case 0:
            if (result.report.empty()) return {Kind::Error, "it ended without a report"};
            return {Kind::Passed, ""};
        case 1: return {Kind::Failed, "wrong data or too many cycles"};
        case 2: return {Kind::Error, "bad input"};
        case 3: return {Kind::Failed, "findings"};
        case 128 + SIGKILL: return {Kind::Error, "killed by signal 9, as when memory runs out; try fewer --jobs"};
        default:
            if (result.status <= 128) return {Kind::Error, fmt::format("exited with status {}", result.status)};
            const int signal = result.status - 128;
            return {Kind::Error, fmt::format("crashed with signal {} ({})", signal, strsignal(signal))};
    }
}

}  // namespace

support::Job job_for(const Test& test, const fs::path& installation, const RunOptions& options, const fs::path& kept) {
    const bool profiles = !kept.empty();
    const auto command = [&test, &installation, &options, profiles](const fs::path& report_folder) {
        run::clear_report_folder(report_folder);  // a run that refuses its input would leave the old report
        std::vector<std::string> words{installation / "bin/davsim", "run"};
        words.insert(words.end(), options.for_run.begin(), options.for_run.end());
        if (!profiles) words.emplace_back("--no-profile");
        const fs::path file = test.file.native().starts_with('-') ? "." / test.file : test.file;
        words.insert(words.end(), {"--variant", std::to_string(test.variant), "--report", report_folder, file});
        return words;
    };
    return {command, profiles ? fs::absolute(kept) : kept};
}

Outcome outcome_before_running(const Test& test) {
    const std::string_view reason = test.variant == 0 ? "malformed case" : kUnfinished;
    return {test.file, test.name(), Kind::Error, std::string(reason), test.problem, 0, std::nullopt};
}

void record_result(const support::JobResult& result, const support::JobLimits& limits, Outcome& outcome) {
    std::tie(outcome.kind, outcome.reason) = verdict_on(result, limits);
    outcome.output = without_temporary_report(result.output);
    outcome.seconds = result.seconds;
    read_report(result.report, outcome);
}

diff::TestResult result_of(const Outcome& outcome) {
    return {outcome.name, outcome.kind == Kind::Passed, outcome.skips_timing ? std::nullopt : outcome.cycles};
}

}  // namespace davsim::suite
