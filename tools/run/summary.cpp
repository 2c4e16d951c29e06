// Lays out the terminal summary.
#include "tools/run/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "tools/report/table.h"
#include "tools/support/text.h"

namespace davsim::run {
namespace {

constexpr size_t kMostRows = 16;
constexpr size_t kMostTuned = 3;
constexpr size_t kMostTilings = 3;
constexpr size_t kLongestName = 48;

using report::Row;

using support::counted;

std::vector<std::string> pipes_of(std::span<const LaunchSummary> launches) {
    std::vector<std::string> pipes;
    for (const LaunchSummary& launch : launches) {
        for (const auto& [pipe, cycles] : launch.busy_cycles) {
            if (std::ranges::find(pipes, pipe) == pipes.end()) pipes.push_back(pipe);
        }
    }
    return pipes;
}

std::string busy_cell(const LaunchSummary& launch, const std::string& pipe) {
    for (const auto& [name, cycles] : launch.busy_cycles) {
        if (name != pipe || launch.cycles == 0) continue;
        return fmt::format("{} ({:.0f}%)", cycles, 100.0 * cycles / launch.cycles);
    }
    return "-";
}

// Template arguments can make a name as long as a paragraph.
std::string short_name(const std::string& kernel) {
    return kernel.size() > kLongestName ? fmt::format("{:.{}}...", kernel, kLongestName - 3) : kernel;
}

Row row_of(const LaunchSummary& launch, const std::vector<std::string>& pipes) {
    std::string name = short_name(launch.kernel);
    if (!launch.completed) name += " (failed)";
    Row row = {name, std::to_string(launch.blocks), std::to_string(launch.cycles),
               fmt::format("{:.3f}", launch.time_us)};
    for (const std::string& pipe : pipes) row.push_back(busy_cell(launch, pipe));
    return row;
}

// A line for each choice of libraries. It names the kernels only if they differ in that.
std::string describe_libraries(std::span<const LaunchSummary> launches) {
    std::map<std::string, std::set<std::string>> kernels;
    for (const LaunchSummary& launch : launches) kernels[launch.libraries].insert(short_name(launch.kernel));
    std::string text;
    for (const auto& [libraries, names] : kernels) {
        if (libraries.empty()) continue;
        const std::string others = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
        text += fmt::format("  built with {}{}\n", libraries, kernels.size() > 1 ? ": " + *names.begin() + others : "");
    }
    return text;
}

}  // namespace

std::string describe_launches(const std::vector<LaunchSummary>& launches, const std::string& config) {
    if (launches.empty()) return "davsim: the program launched no kernel\n";

    uint64_t cycles = 0;
    double time_us = 0;
    for (const LaunchSummary& launch : launches) {
        cycles += launch.cycles;
        time_us += launch.time_us;
    }
    std::string text = fmt::format("davsim: {} on {}, {} cycles, {:.3f} us\n", counted(launches.size(), "launch", "es"),
                                   config, cycles, time_us);

    const std::span shown(launches.data(), std::min(launches.size(), kMostRows));
    const std::vector<std::string> pipes = pipes_of(shown);
    std::vector<Row> rows = {{"kernel", "blocks", "cycles", "us"}};
    for (const std::string& pipe : pipes) rows.front().push_back(pipe + " busy");
    for (const LaunchSummary& launch : shown) rows.push_back(row_of(launch, pipes));
    text += report::align(rows);
    if (launches.size() > shown.size()) text += fmt::format("  ... and {} more\n", launches.size() - shown.size());
    return text + describe_libraries(launches);
}

std::string describe_tilings(const std::vector<std::string>& tilings) {
    if (tilings.empty()) return "";
    std::string text = "davsim: the tiling was chosen by davsim, and the vendor's library may choose another\n";
    for (const std::string& tiling : std::span(tilings.data(), std::min(tilings.size(), kMostTilings)))
        text += "  " + tiling + "\n";
    if (tilings.size() > kMostTilings) text += fmt::format("  ... and {} more\n", tilings.size() - kMostTilings);
    return text;
}

std::string describe_tuning(const std::vector<LaunchSummary>& launches) {
    std::vector<const LaunchSummary*> longest;
    for (const LaunchSummary& launch : launches) {
        if (!launch.bound.empty()) longest.push_back(&launch);
    }
    std::ranges::sort(longest, [](const LaunchSummary* a, const LaunchSummary* b) {
        return a->cycles != b->cycles ? a->cycles > b->cycles : a < b;
    });
    longest.resize(std::min(longest.size(), kMostTuned));

    std::string text;
    for (const LaunchSummary* launch : longest) {
        const std::string which = launches.size() > 1 ? fmt::format(" (launch {})", launch - launches.data()) : "";
        text += fmt::format("davsim: {}{} is bound by {}, with {:.0f}% of the critical path\n",
                            short_name(launch->kernel), which, launch->bound, 100 * launch->bound_share);
        if (launch->advice.empty()) continue;
        const AdviceSummary& best = launch->advice.front();
        text += fmt::format("  {}to save {:.0f}%: {}\n", best.place.empty() ? "" : best.place + ": ", 100 * best.gain,
                            best.message);
    }
    return text;
}

std::string describe_findings(const Summary& summary) {
    const std::string suppressed = summary.suppressed > 0 ? fmt::format(", {} suppressed", summary.suppressed) : "";
    if (summary.errors + summary.warnings == 0)
        return (summary.cut_short ? "no verdict, since the run was cut short" : "no findings") + suppressed;
    return counted(summary.errors, "error") + ", " + counted(summary.warnings, "warning") + suppressed +
           (summary.cut_short ? ", before the run was cut short" : "");
}

}  // namespace davsim::run
