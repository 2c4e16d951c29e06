// Merges the journal's lines, and writes the members of report.json that surround them.
#include "tools/run/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "model/base/results/finding.h"
#include "runtime/host/choices/check_names.h"
#include "runtime/host/choices/protocol.h"
#include "runtime/host/journal/packed_numbers.h"

namespace davsim::run {
namespace {

using Json = nlohmann::ordered_json;

// Raised only when a member goes or changes its meaning; adding one is no reason.
constexpr int kReportVersion = 1;

// Indented to stand `depth` levels deep. Bytes that are not UTF-8, as paths may have, become U+FFFD.
std::string text_of(const Json& json, size_t depth) {
    std::string text;
    for (const char letter : json.dump(2, ' ', false, Json::error_handler_t::replace)) {
        text += letter;
        if (letter == '\n') text.append(2 * depth, ' ');
    }
    return text;
}

Json json_of(const model::Config& config) {
    Json figures = Json::object();
    for (const auto& [key, figure] : config.figures()) {
        figures[key] = {{"value", std::visit([](const auto& value) { return Json(value); }, figure.value)},
                        {"unit", figure.unit},
                        {"basis", figure.basis},
                        {"source", figure.source},
                        {"origin", figure.origin}};
    }
    return {{"name", config.name()}, {"figures", std::move(figures)}};
}

template <typename T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json json_of(const data::Mismatch& mismatch) {
    return {{"index", mismatch.index},
            {"got", mismatch.got},
            {"expected", mismatch.expected},
            {"error", mismatch.error},
            {"ulps", mismatch.ulps == UINT64_MAX ? Json() : Json(mismatch.ulps)}};
}

Json json_of(const data::MismatchMap& map) {
    Json cells = Json::array();
    for (const auto& [mismatches, first, got, expected] : map.cells()) {
        if (mismatches > 0) cells.push_back({mismatches, first, got, expected});
    }
    return {{"shape", map.shape()},
            {"width", map.width()},
            {"cell_rows", map.cell_rows()},
            {"cell_columns", map.cell_columns()},
            {"cells", std::move(cells)}};
}

Json json_of(const data::Allowance& allowance, uint64_t beyond_bound) {
    return {{"share", allowance.share},
            {"rtol", or_null(allowance.bound.rtol)},
            {"atol", or_null(allowance.bound.atol)},
            {"ulps", or_null(allowance.bound.ulps)},
            {"too_far", beyond_bound}};
}

Json json_of(const Verdict& verdict, int status) {
    Json arguments = Json::array();
    for (const ComparedArgument& argument : verdict.arguments) {
        const auto& [name, tolerance, comparison, allowance, beyond_bound] = argument;
        Json first = Json::array();
        for (const data::Mismatch& mismatch : comparison.first) first.push_back(json_of(mismatch));
        arguments.push_back({{"name", name},
                             {"rtol", or_null(tolerance.rtol)},
                             {"atol", or_null(tolerance.atol)},
                             {"ulps", or_null(tolerance.ulps)},
                             {"elements", comparison.elements},
                             {"mismatches", comparison.mismatches},
                             {"allowed", allowance ? json_of(*allowance, beyond_bound) : Json()},
                             {"passed", argument.passes()},
                             {"first", std::move(first)},
                             {"worst", comparison.worst ? json_of(*comparison.worst) : Json()},
                             {"pattern", comparison.pattern},
                             {"map", comparison.map ? json_of(*comparison.map) : Json()}});
    }
    return {{"file", verdict.file},
            {"variant", verdict.variant},
            {"variant_name", verdict.variant_name},
            {"passed", status == 0},
            {"max_cycles", or_null(verdict.max_cycles)},
            {"arguments", std::move(arguments)}};
}

LaunchSummary summary_of(const Json& launch) {
    LaunchSummary summary{launch.at("kernel"), launch.at("blocks"),  launch.at("completed"),
                          launch.at("cycles"), launch.at("time_us"), {}};
    for (const Json& pipe : launch.at("pipes")) {
        summary.busy_cycles.emplace_back(pipe.at("name"), pipe.at("max_busy_cycles"));
    }
    for (const auto& library : launch.at("libraries").items()) {
        if (!summary.libraries.empty()) summary.libraries += " and ";
        summary.libraries += library.key() + " (" + library.value().get<std::string>() + ")";
    }
    if (!launch.contains("profile")) return summary;
    const Json& profile = launch.at("profile");
    summary.bound = profile.at("bound").at("resource");
    summary.bound_share = profile.at("bound").at("share");
    for (const Json& advice : profile.at("advice")) {
        const std::string file = advice.at("file");
        const std::string place = file.empty() ? "" : file + ':' + advice.at("line").dump();
        summary.advice.push_back({place, advice.at("message"), advice.at("gain")});
    }
    return summary;
}

// Findings in the order in which they first came. One that comes again only adds to the count.
class Findings {
public:
    void add(Json finding, const Json& launch) {
        const uint64_t count = std::exchange(finding.at("count"), 0);
        const auto [place, is_new] = places_.try_emplace(finding.dump(), list_.size());
        if (is_new) {
            finding["first_launch"] = launch;
            list_.push_back(std::move(finding));
        }
        Json& total = list_[place->second]["count"];
        total = total.get<uint64_t>() + count;
    }

    const Json& list() const { return list_; }

private:
    Json list_ = Json::array();
    std::map<std::string, size_t> places_;
};

// A program that leaves by _exit gives the runtime no chance to run them.
Json never_ran(size_t launches) {
    return {{"kind", name_of(model::FindingKind::InvalidLaunch)},
            {"severity", name_of(model::Severity::Error)},
            {"fatal", true},
            {"message", fmt::format("{} of the program's launches never ran, since it ended while they were queued; "
                                    "synchronise before it ends",
                                    launches)},
            {"count", 1},
            {"sites", Json::array()}};
}

void count(const Findings& findings, const Findings& suppressed, Summary& summary) {
    for (const Json& finding : findings.list()) {
        ++(finding.at("severity") == "error" ? summary.errors : summary.warnings);
        if (finding.at("kind") == "out-of-bounds") summary.out_of_bounds.push_back(finding.at("message"));
    }
    summary.suppressed = suppressed.list().size();
    for (const Json& finding : suppressed.list()) {
        for (const Json& text : finding.at("suppressed_by")) summary.used_suppressions.insert(text.get<std::string>());
    }
}

Json with_lists_unpacked(Json detail) {
    const auto unpack = [](Json& list) { list = host::unpacked(list.get_ref<const std::string&>()); };
    for (const char* key : {"arrows", "critical"}) unpack(detail.at(key));
    for (Json& lane : detail.at("lanes")) {
        for (const char* key : {"spans", "occupancy"}) unpack(lane.at(key));
    }
    return detail;
}

void keep(Json& record, report::RunRecord& kept) {
    // Each process of the program may bring as many.
    constexpr size_t kMostInDetail = 16, kMostWithMistakes = 20;
    Json& launches = kept.report["launches"];
    Json& brief = launches.emplace_back();
    for (const char* key : {"kernel", "libraries", "blocks", "completed", "cycles", "time_us", "start", "doubts"})
        brief[key] = record["launch"][key];
    if (!record.contains("detail")) return;
    if (kept.detailed.size() >= (record["detail"]["marks"].empty() ? kMostInDetail : kMostWithMistakes)) return;
    Json& profiled = record[record.contains("until_failure") ? "until_failure" : "launch"];
    kept.detailed.push_back(
        {launches.size() - 1, std::move(profiled), with_lists_unpacked(std::move(record["detail"]))});
}

// A shell passes on the signal that killed its program as a status.
bool was_killed(const support::Ending& ending) { return ending.signal != 0 || ending.status == 128 + SIGKILL; }

bool was_cut_short(const Outcome& outcome, const support::Ending& ending) {
    const Summary& summary = outcome.summary;
    if (was_killed(ending)) return true;
    if (summary.errors > 0) return false;  // they say what stopped it
    if (outcome.verdict && !outcome.verdict->completed) return true;
    return !summary.unfinished_kernel.empty() || (ending.status != 0 && summary.launches.empty());
}

Outcome conclude(Summary summary, const RunFacts& facts) {
    constexpr int kExitMissed = 1;
    Outcome outcome{std::move(summary), std::nullopt, facts.ending.status};
    if (facts.judge) outcome.verdict = facts.judge(outcome.summary);
    outcome.summary.cut_short = was_cut_short(outcome, facts.ending);
    const bool missed = outcome.summary.cut_short || (outcome.verdict && !outcome.verdict->met());
    if (outcome.status == 0 && missed) outcome.status = kExitMissed;
    if (outcome.summary.errors > 0 || (facts.warnings_as_errors && outcome.summary.warnings > 0))
        outcome.status = host::kExitFindings;
    if (outcome.verdict && outcome.verdict->has_short_data) outcome.status = host::kExitBadInput;
    return outcome;
}

}  // namespace

Outcome digest_journal(const std::filesystem::path& journal, const RunFacts& facts, std::ostream* report) {
    std::ifstream lines(journal);
    if (!lines) throw std::runtime_error("the program's results are lost: " + journal.string() + " was removed");
    if (report) *report << "{\n  \"version\": " << kReportVersion << ",\n  \"launches\": [";

    Summary summary;
    report::RunRecord kept{{{"launches", Json::array()}}, {}};
    Findings findings;
    Findings suppressed;
    Json traces = Json::array();
    std::vector<std::string> running;  // kernels of several streams and processes
    std::set<std::string> tilings;
    size_t queued = 0;
    const Json choice = facts.operator_json.empty() ? Json::object() : Json::parse(facts.operator_json);
    for (const Json& tiling : choice.value("library_tilings", Json::array())) {
        if (tilings.insert(tiling.get<std::string>()).second) summary.tilings.push_back(tiling);
    }
    for (std::string line; std::getline(lines, line);) {
        Json record = Json::parse(line, nullptr, /*allow_exceptions=*/false);
        if (!record.is_object()) continue;  // the program was killed in the middle of a line
        queued += record.count("queued");
        if (record.contains("started")) running.push_back(record["started"]);
        if (record.contains("tiling") && tilings.insert(record["tiling"].get<std::string>()).second)
            summary.tilings.push_back(record["tiling"]);

        Json launch_index;
        if (record.contains("launch")) {
            if (facts.amend) facts.amend(record["launch"]);
            if (report) *report << (summary.launches.empty() ? "\n    " : ",\n    ") << text_of(record["launch"], 2);
            launch_index = summary.launches.size();
            summary.launches.push_back(summary_of(record["launch"]));
            const auto ended = std::ranges::find(running, summary.launches.back().kernel);
            if (ended != running.end()) running.erase(ended);
            if (report) keep(record, kept);
        }
        for (const Json& trace : record.value("traces", Json::array()))
            traces.emplace_back(trace)["launch"] = launch_index;
        for (const Json& finding : record.value("findings", Json::array())) findings.add(finding, launch_index);
        for (const Json& finding : record.value("suppressed", Json::array())) suppressed.add(finding, launch_index);
    }
    const Json& found = findings.list();
    const bool starved =
        std::any_of(found.begin(), found.end(), [](const Json& each) { return each["kind"] == "out-of-memory"; });
    const bool killed = was_killed(facts.ending) || !running.empty();
    if (queued > summary.launches.size() && !killed && !starved) {
        const Json finding = never_ran(queued - summary.launches.size());
        fmt::print(stderr, "davsim: error: {}\n", finding["message"].get<std::string>());
        findings.add(finding, {});
    }
    if (!running.empty()) summary.unfinished_kernel = running.back();
    count(findings, suppressed, summary);
    Outcome outcome = conclude(std::move(summary), facts);
    if (!report) return outcome;

    if (outcome.verdict) {
        for (const std::string& trace : outcome.verdict->traces) traces.push_back(Json::parse(trace));
    }
    Json rest = {{"findings", findings.list()},
                 {"suppressed", suppressed.list()},
                 {"traces", std::move(traces)},
                 {"tilings", outcome.summary.tilings},
                 {"checks", host::names_of(facts.checks)},
                 {"warnings_as_errors", facts.warnings_as_errors},
                 {"cut_short", outcome.summary.cut_short},
                 {"skipped", facts.skipped ? Json(facts.skipped->part) : Json()},
                 {"caveat", facts.skipped ? Json(facts.skipped->caveat) : Json()},
                 {"command", facts.command},
                 {"exit_status", outcome.status},
                 {"signal", facts.ending.signal != 0 ? Json(facts.ending.signal) : Json()},
                 {"davsim_version", DAVSIM_VERSION},
                 {"config", json_of(facts.config)}};
    if (!choice.empty()) rest["operator"] = choice;
    if (outcome.verdict) rest["case"] = json_of(*outcome.verdict, outcome.status);
    *report << "\n  ]";
    for (const auto& member : rest.items())
        *report << ",\n  \"" << member.key() << "\": " << text_of(member.value(), 1);
    *report << "\n}\n";
    kept.report.update(rest);
    outcome.record = std::move(kept);
    return outcome;
}

}  // namespace davsim::run
