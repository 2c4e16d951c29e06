#include "tools/test/runs.h"

#include <fmt/core.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "tools/run/report_folder.h"

namespace davsim::suite {
namespace {

namespace fs = std::filesystem;
using Kind = Outcome::Kind;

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

std::pair<Kind, std::string> verdict_on(const support::JobResult& result, const support::JobLimits& limits) {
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
    outcome.output = result.output;
    outcome.seconds = result.seconds;
    outcome.cycles = cycles_in(result.report);
}

}  // namespace davsim::suite
