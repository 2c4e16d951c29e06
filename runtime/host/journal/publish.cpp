#include "runtime/host/journal/publish.h"

#include <cstdio>
#include <map>
#include <mutex>
#include <set>

#include "runtime/host/journal/describe.h"
#include "runtime/host/journal/journal.h"
#include "runtime/host/journal/trace_text.h"
#include "runtime/host/process/process.h"

namespace davsim::host {
namespace {

bool uses_terminal = true;

// A loop of launches must not flood the terminal, warnings must not crowd out errors, and errors that let a launch
// go on must not crowd out those that end one.
void print(const model::Finding& finding, std::string_view kernel) {
    constexpr size_t kMostPerSeverity = 20;
    static std::recursive_mutex mutex;  // memory may run out in here, and that is a finding too
    static auto& printed = *new std::map<std::pair<model::Severity, bool>, std::set<std::string>>;

    const std::lock_guard lock(mutex);
    std::set<std::string>& texts = printed[{finding.severity, finding.fatal}];
    if (texts.size() > kMostPerSeverity) return;
    std::string text = host::describe(finding, kernel);
    if (!texts.insert(text).second) return;
    if (texts.size() > kMostPerSeverity) {
        text = "davsim: further " + std::string(name_of(finding.severity)) +
               "s are not shown; `davsim run --report DIR` lists them all\n";
    }
    std::fflush(stdout);  // keeps the finding in its place when both streams go to one log
    std::fputs(text.c_str(), stderr);
}

void show(const model::Finding& finding, std::string_view kernel) {
    if (finding.severity == model::Severity::Error) fail_at_exit();
    if (uses_terminal) print(finding, kernel);
}

}  // namespace

void keep_findings_off_terminal() { uses_terminal = false; }

void announce(const model::LaunchResult& launch, const Suppressions& suppressions) {
    for (const model::Finding& finding : launch.findings) {
        if (matching(suppressions, finding).empty()) show(finding, launch.kernel);
    }
}

void announce(const model::ValueTrace& trace, std::string_view kernel) {
    if (!uses_terminal) return;
    std::fflush(stdout);
    std::fputs(describe(trace, kernel).c_str(), stderr);
}

void publish(const model::Finding& finding, const Suppressions& suppressions) {
    if (matching(suppressions, finding).empty()) show(finding, {});
    journal_finding(finding, suppressions);
}

}  // namespace davsim::host
