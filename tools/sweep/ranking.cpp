#include "tools/sweep/ranking.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/report/csv.h"
#include "tools/report/table.h"
#include "tools/support/text.h"

namespace davsim::sweep {
namespace {

using nlohmann::json;

std::vector<std::string> reasons_in(const json& report, uint64_t cycles) {
    std::vector<std::string> reasons;
    for (const json& finding : report.at("findings")) {
        const std::string severity = finding.at("severity");
        if (severity != "error" && report.at("warnings_as_errors") == false) continue;
        const std::string reason = severity + ": " + finding.at("kind").get<std::string>();
        if (std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
    }
    for (const json& argument : report.at("case").at("arguments")) {
        if (argument.at("passed") == true) continue;
        reasons.push_back(fmt::format("wrong data: {} of {} in {}", argument.at("mismatches").get<uint64_t>(),
                                      argument.at("elements").get<uint64_t>(), argument.at("name").get<std::string>()));
    }
    if (const json& most = report.at("case").at("max_cycles"); !most.is_null() && cycles > most.get<uint64_t>())
        reasons.push_back(fmt::format("too slow: {} cycles, and max_cycles is {}", cycles, most.get<uint64_t>()));
    return reasons;
}

std::string label_of(const Entry& entry) {
    return support::printable_line(fmt::format("{}: {}", entry.variant, entry.outcome.name));
}

}  // namespace

void add_details(const std::string& report, Entry& entry) {
    const json parsed = json::parse(report, nullptr, /*allow_exceptions=*/false);
    if (!parsed.contains("case")) return;
    for (const json& launch : parsed.at("launches")) entry.time_us += launch.at("time_us").get<double>();
    if (entry.outcome.kind != suite::Outcome::Kind::Failed) return;
    const std::vector<std::string> reasons = reasons_in(parsed, entry.outcome.cycles.value_or(0));
    if (!reasons.empty()) entry.outcome.reason = fmt::to_string(fmt::join(reasons, "; "));
}

void rank(std::vector<Entry>& entries) {
    std::ranges::sort(entries, {}, [](const Entry& entry) {
        return std::pair(entry.is_correct() ? entry.outcome.cycles.value_or(0) : UINT64_MAX, entry.variant);
    });
}

std::string describe_ranking(const std::vector<Entry>& entries) {
    std::vector<report::Row> rows = {{"variant", "rank", "cycles", "us", "over the best"}};
    const uint64_t best = std::max<uint64_t>(1, entries.front().outcome.cycles.value_or(0));
    std::string others;
    bool compared = true;
    for (const Entry& entry : entries) {
        if (!entry.is_correct()) {
            others += fmt::format("  {}: {}\n", label_of(entry), support::printable_line(entry.outcome.reason));
            continue;
        }
        const uint64_t cycles = entry.outcome.cycles.value_or(0);
        rows.push_back({label_of(entry), std::to_string(rows.size()), std::to_string(cycles),
                        fmt::format("{:.3f}", entry.time_us), fmt::format("{:+.1f}%", 100.0 * cycles / best - 100)});
        compared &= !entry.outcome.caveats.compares_nothing;
    }
    std::string text = rows.size() > 1 ? '\n' + report::align(rows) : "";
    if (!others.empty()) text += "\nNot ranked:\n" + others;
    text += '\n';
    if (!compared) text += "davsim: note: the case has no `expect`, so its results were not compared\n";
    text += fmt::format("davsim: {} of {} variants are correct", rows.size() - 1, entries.size());
    return text + (rows.size() > 1 ? "; the fastest is " + label_of(entries.front()) : "") + '\n';
}

std::string csv_of(const std::vector<Entry>& entries) {
    std::string text = report::csv_row({"rank", "variant", "name", "cycles", "time_us", "reason"});
    size_t place = 0;
    for (const Entry& entry : entries) {
        const bool ranked = entry.is_correct();
        text += report::csv_row({ranked ? std::to_string(++place) : "", std::to_string(entry.variant),
                                 entry.outcome.name, ranked ? std::to_string(entry.outcome.cycles.value_or(0)) : "",
                                 ranked ? fmt::format("{:.6f}", entry.time_us) : "", entry.outcome.reason});
    }
    return text;
}

}  // namespace davsim::sweep
