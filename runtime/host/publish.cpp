// Prints findings as they come, and keeps each thread's last launch for the program to query.
#include "runtime/host/publish.h"

#include <cstdio>
#include <map>
#include <mutex>
#include <set>

#include "davsim/query.h"
#include "runtime/host/journal.h"
#include "runtime/host/process.h"
#include "runtime/host/results.h"

namespace davsim::host {
namespace {

struct Timing {
    model::Cycles cycles = 0;
    double time_us = 0;
    std::vector<model::PipeResult> pipes;
};

thread_local Timing last_launch;

// A loop of launches must not flood the terminal, and warnings must not crowd out errors.
void print(const model::Finding& finding, std::string_view kernel) {
    constexpr size_t kMostPerSeverity = 20;
    static std::mutex mutex;
    static auto& printed = *new std::map<model::Severity, std::set<std::string>>;

    const std::lock_guard lock(mutex);
    std::set<std::string>& texts = printed[finding.severity];
    if (texts.size() > kMostPerSeverity) return;
    std::string text = describe(finding, kernel);
    if (!texts.insert(text).second) return;
    if (texts.size() > kMostPerSeverity) {
        text = "davsim: further " + std::string(name_of(finding.severity)) +
               "s are not shown; `davsim run --report DIR` lists them all\n";
    }
    std::fflush(stdout);  // keeps the finding in its place when both streams go to one log
    std::fputs(text.c_str(), stderr);
}

void announce(const model::Finding& finding, std::string_view kernel) {
    if (finding.severity == model::Severity::Error) fail_at_exit();
    print(finding, kernel);
}

}  // namespace

void publish(const model::LaunchResult& launch) {
    last_launch = {launch.cycles, launch.time_us, busiest_pipes(launch)};
    for (const model::Finding& finding : launch.findings) announce(finding, launch.kernel);
    journal_launch(launch);
}

void publish(const model::Finding& finding) {
    announce(finding, {});
    journal_finding(finding);
}

}  // namespace davsim::host

uint64_t davsim_last_cycles() { return davsim::host::last_launch.cycles; }

double davsim_last_time_us() { return davsim::host::last_launch.time_us; }

uint64_t davsim_last_busy_cycles(const char* pipe) {
    for (const davsim::model::PipeResult& result : davsim::host::last_launch.pipes) {
        if (pipe && result.name == pipe) return result.busy_cycles;
    }
    return 0;
}
