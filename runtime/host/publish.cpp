// Prints findings as they come, and keeps each thread's last launch for the program to query.
#include "runtime/host/publish.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <mutex>
#include <set>

#include "davsim/query.h"
#include "runtime/host/describe.h"
#include "runtime/host/journal.h"
#include "runtime/host/process.h"
#include "runtime/host/results.h"

namespace davsim::host {
namespace {

constexpr std::array<std::string_view, 7> kPipes = {"S", "MTE2", "V", "MTE3", "MTE1", "M", "FIX"};

// Owns no memory, so it stays usable in the exit handlers that run after a thread's own objects are gone.
struct Timing {
    model::Cycles cycles = 0;
    double time_us = 0;
    uint64_t instructions = 0;
    std::array<model::Cycles, kPipes.size()> busy_cycles{};
};

thread_local Timing last_launch;

model::Cycles* last_busy_cycles(std::string_view pipe) {
    const size_t place = std::ranges::find(kPipes, pipe) - kPipes.begin();
    return place < kPipes.size() ? &last_launch.busy_cycles[place] : nullptr;
}

uint64_t instructions_of(const model::LaunchResult& launch) {
    uint64_t count = 0;
    for (const model::CoreResult& core : launch.cores) {
        for (const model::PipeResult& pipe : core.pipes) count += pipe.instructions;
    }
    for (const model::VectorFunctionResult& function : launch.vector_functions) count += function.instructions;
    return count;
}

// A loop of launches must not flood the terminal, warnings must not crowd out errors, and errors that let a launch
// go on must not crowd out those that end one.
void print(const model::Finding& finding, std::string_view kernel) {
    constexpr size_t kMostPerSeverity = 20;
    static std::mutex mutex;
    static auto& printed = *new std::map<std::pair<model::Severity, bool>, std::set<std::string>>;

    const std::lock_guard lock(mutex);
    std::set<std::string>& texts = printed[{finding.severity, finding.fatal}];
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

void publish(const model::LaunchResult& launch, const Libraries& libraries, const Suppressions& suppressions) {
    last_launch = {launch.cycles, launch.time_us, instructions_of(launch)};
    for (const model::PipeResult& pipe : busiest_pipes(launch)) {
        if (model::Cycles* cycles = last_busy_cycles(pipe.name)) *cycles = pipe.busy_cycles;
    }
    for (const model::Finding& finding : launch.findings) {
        if (matching(suppressions, finding).empty()) announce(finding, launch.kernel);
    }
    journal_launch(launch, libraries, suppressions);
}

void publish(const model::Finding& finding) {
    announce(finding, {});
    journal_finding(finding);
}

}  // namespace davsim::host

uint64_t davsim_last_cycles() { return davsim::host::last_launch.cycles; }

double davsim_last_time_us() { return davsim::host::last_launch.time_us; }

uint64_t davsim_last_instructions() { return davsim::host::last_launch.instructions; }

uint64_t davsim_last_busy_cycles(const char* pipe) {
    const uint64_t* cycles = pipe ? davsim::host::last_busy_cycles(pipe) : nullptr;
    return cycles ? *cycles : 0;
}
