#include "tools/operator/planner.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "model/base/config/config.h"
#include "runtime/host/choices/protocol.h"
#include "runtime/host/choices/text.h"
#include "tools/data/whole_file.h"
#include "tools/operator/host/compile_error.h"
#include "tools/operator/host/source_trees.h"
#include "tools/operator/host/symbols.h"
#include "tools/support/pool.h"
#include "tools/support/temporary_folder.h"
#include "tools/support/text.h"

namespace davsim::operators {
namespace {

namespace fs = std::filesystem;

constexpr double kMostPlanSeconds = 60;  // a tiling takes microseconds

std::string with_log(const std::string& message, std::string_view title, std::string log) {
    while (log.ends_with('\n')) log.pop_back();
    return log.empty() ? message : fmt::format("{}; {}:\n{}", message, title, support::printable(log));
}

// The loader's words are the same whether it misses the symbol at the start or at a call.
void refuse_missing_symbol(const std::string& text, const std::string& setbacks) {
    constexpr std::string_view kWords = "undefined symbol: ";
    const size_t start = text.find(kWords);
    if (start == text.npos) return;
    const std::string rest = text.substr(start + kWords.size());
    const std::string name = demangled(rest.substr(0, rest.find_first_of(" ,;\n")));
    const std::string message =
        fmt::format("the host code needs '{}', which neither davsim nor a source that it built defines", name);
    if (setbacks.empty()) throw CompileError(fmt::format("{}; {}", message, how_to_add_a_tree()));
    throw CompileError(with_log(message, "it may be in one of those that do not compile", setbacks));
}

std::string failure_in(const support::JobResult& result, const Json& answer) {
    if (answer.contains("error")) return answer["error"];
    const std::string step = answer.contains("running") ? answer["running"].get<std::string>() : "host code";
    if (result.timed_out) return fmt::format("the operator's {} did not end within {} s", step, kMostPlanSeconds);
    if (result.status <= 128) return fmt::format("the operator's {} exited with status {}", step, result.status);
    const int signal = result.status - 128;
    return fmt::format("the operator's {} crashed with signal {} ({})", step, signal, strsignal(signal));
}

// Operators warn as they try one tiling after another, which matters only if all refuse, or the user asks for the log.
std::string without_warnings(const std::string& log) {
    if (std::getenv("ASCEND_GLOBAL_LOG_LEVEL")) return log;
    std::string kept;
    for (const std::string_view line : host::split(log, '\n')) {
        if (!line.empty() && !line.starts_with("[WARNING] [")) kept.append(line).push_back('\n');
    }
    return kept;
}

Json tilings_in(const fs::path& journal) {
    Json tilings = Json::array();
    std::ifstream lines(journal);
    for (std::string line; std::getline(lines, line);) {
        const Json record = Json::parse(line, nullptr, /*allow_exceptions=*/false);
        if (record.contains("tiling")) tilings.push_back(record["tiling"]);
    }
    return tilings;
}

}  // namespace

Planner::Planner(fs::path installation, HostLibrary library)
    : installation_(std::move(installation)), library_(std::move(library)) {}

Json Planner::ask(const Json& request, const Chip& chip) const {
    const support::TemporaryFolder scratch;
    const fs::path request_file = scratch.path() / "request", answer_file = scratch.path() / "answer",
                   journal = scratch.path() / "journal";
    data::write_whole_file(request_file, {request.dump(-1, ' ', false, Json::error_handler_t::replace)});
    data::write_whole_file(journal, {});

    support::Job job;
    job.command = [&](const fs::path&) -> std::vector<std::string> {
        return {installation_ / "libexec/davsim-plan", library_.file.path, request_file, answer_file};
    };
    std::string overrides;
    for (const std::string& figure : chip.overrides) overrides += figure + '\n';
    const bool is_file =
        !chip.config.empty() && !model::Config::is_bundled(host::bundled_configs(installation_), chip.config);
    job.surroundings.variables = {{host::kConfigVariable, is_file ? fs::absolute(chip.config).string() : chip.config},
                                  {host::kOverridesVariable, overrides},
                                  {host::kJournalVariable, journal}};
    support::JobResult result;
    const int signal = support::run_jobs({job}, {1, kMostPlanSeconds},
                                         [&](size_t, const support::JobResult& ended) { result = ended; });
    if (signal != 0) std::raise(signal);

    Json answer = Json::parse(std::ifstream(answer_file), nullptr, /*allow_exceptions=*/false);
    if (result.status != 0 || !answer.is_object() || answer.contains("running")) {
        const std::string failure = failure_in(result, answer);
        refuse_missing_symbol(failure + '\n' + result.output, library_.setbacks);
        throw BadInput(with_log(failure, "its log", result.output));
    }
    fmt::print(stderr, "{}", support::printable(without_warnings(result.output)));
    answer["library_tilings"] = tilings_in(journal);
    return answer;
}

}  // namespace davsim::operators
