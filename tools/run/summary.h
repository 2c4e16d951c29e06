// The few lines that `davsim run` prints when the program has ended.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace davsim::run {

struct AdviceSummary {
    std::string place, message;
    double gain = 0;
};

struct LaunchSummary {
    std::string kernel;
    uint64_t blocks = 0;
    bool completed = true;
    uint64_t cycles = 0;
    double time_us = 0;
    std::vector<std::pair<std::string, uint64_t>> busy_cycles;  // by pipe, on the core where it was busiest
    std::string bound = {};                                     // empty without a profile
    double bound_share = 0;
    std::vector<AdviceSummary> advice = {};  // the best first
    std::string libraries = {};              // such as "PTO (bundled)"; empty for a kernel on the intrinsics alone
};

struct Summary {
    std::vector<LaunchSummary> launches;
    uint64_t errors = 0;
    uint64_t warnings = 0;
    uint64_t suppressed = 0;
    std::set<std::string> used_suppressions;
    std::string unfinished_kernel;           // one that had started, and not ended, when the program did
    bool cut_short = false;                  // so the checks may not have seen all that the program would have done
    std::vector<std::string> out_of_bounds;  // the messages of those findings
    std::vector<std::string> tilings;        // what the bundled tiling library chose, each choice once
};

// A table of the launches. Its length is bounded, however many there are.
std::string describe_launches(const std::vector<LaunchSummary>& launches, const std::string& config);

// Says that the program's tilings were davsim's choice, since its cycles depend on them.
std::string describe_tilings(const std::vector<std::string>& tilings);

// What bounds the longest few of the launches that have a profile, and the best advice for each.
std::string describe_tuning(const std::vector<LaunchSummary>& launches);

// Such as "1 error, 2 warnings, 1 suppressed".
std::string describe_findings(const Summary& summary);

}  // namespace davsim::run
