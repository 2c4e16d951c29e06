// Lays out the terminal summary.
#include "tools/run/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace davsim::run {
namespace {

constexpr size_t kMostRows = 16;
constexpr size_t kLongestName = 48;

using Row = std::vector<std::string>;

std::string counted(uint64_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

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

Row row_of(const LaunchSummary& launch, const std::vector<std::string>& pipes) {
    // Template arguments can make a name as long as a paragraph.
    std::string name = launch.kernel;
    if (name.size() > kLongestName) name = fmt::format("{:.{}}...", name, kLongestName - 3);
    if (!launch.completed) name += " (failed)";
    Row row = {name, std::to_string(launch.blocks), std::to_string(launch.cycles),
               fmt::format("{:.3f}", launch.time_us)};
    for (const std::string& pipe : pipes) row.push_back(busy_cell(launch, pipe));
    return row;
}

std::string align(const std::vector<Row>& rows) {
    std::vector<size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        for (size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
    }
    std::string text;
    for (const Row& row : rows) {
        text += fmt::format("  {:<{}}", row[0], widths[0]);
        for (size_t at = 1; at < row.size(); ++at) text += fmt::format("   {:>{}}", row[at], widths[at]);
        text += '\n';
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
    std::string text = fmt::format("davsim: {} on {}, {} cycles, {:.3f} us\n",
                                   counted(launches.size(), "launch", "launches"), config, cycles, time_us);

    const std::span shown(launches.data(), std::min(launches.size(), kMostRows));
    const std::vector<std::string> pipes = pipes_of(shown);
    std::vector<Row> rows = {{"kernel", "blocks", "cycles", "us"}};
    for (const std::string& pipe : pipes) rows.front().push_back(pipe + " busy");
    for (const LaunchSummary& launch : shown) rows.push_back(row_of(launch, pipes));
    text += align(rows);
    if (launches.size() > shown.size()) text += fmt::format("  ... and {} more\n", launches.size() - shown.size());
    return text;
}

std::string describe_findings(const Summary& summary) {
    const std::string suppressed = summary.suppressed > 0 ? fmt::format(", {} suppressed", summary.suppressed) : "";
    if (summary.errors + summary.warnings == 0) return "no findings" + suppressed;
    return counted(summary.errors, "error", "errors") + ", " + counted(summary.warnings, "warning", "warnings") +
           suppressed;
}

}  // namespace davsim::run
