// Chooses the page's data, and shares the room out among its parts.
#include "tools/report/page.h"

#include <algorithm>
#include <map>

#include "tools/report/page_frame.h"
#include "tools/report/page_room.h"
#include "tools/report/page_sources.h"
#include "tools/report/page_timeline.h"

namespace davsim::report {
namespace {

// With six short lists these come to 9.7 MB.
constexpr size_t kLaunchBytes = 6'200'000, kSourceBytes = 1'200'000, kFindingBytes = 1'000'000;
constexpr size_t kMapBytes = 250'000, kTraceBytes = 200'000, kShortListBytes = 140'000;

constexpr size_t kMostTextBytes = 4096;  // which any path fits

void clip_texts(Json& json) {
    if (json.is_string()) json = clipped(json, kMostTextBytes);
    if (!json.is_structured()) return;
    for (Json& part : json) clip_texts(part);
}

// Leaves a row the calls in the user's code that led to its line.
void keep_callers(Json& row) {
    constexpr size_t kMostFrames = 4;
    Json own = Json::array();
    for (const Json& frame : row["frames"]) {
        if (frame["library"] == false && own.size() < kMostFrames)
            own.push_back({{"file", frame["file"]}, {"line", frame["line"]}});
    }
    if (!own.empty()) own.erase(0);
    row["callers"] = std::move(own);
    row.erase("frames");
}

void sort_falling(Json& list, const char* key) {
    std::multimap<uint64_t, Json*, std::greater<>> order;
    for (Json& item : list) order.emplace(item[key].get<uint64_t>(), &item);
    Json sorted = Json::array();
    for (const auto& [value, item] : order) sorted.push_back(std::move(*item));
    list = std::move(sorted);
}

// By their part of the critical path, as the page's other lists go, and then by all their cycles.
void rank_vector_functions(Json& functions, const Json& instructions) {
    std::map<Json, uint64_t> critical;  // by frames
    for (const Json& row : instructions) {
        if (row["name"] == "VF") critical[row["frames"]] += row["critical_cycles"].get<uint64_t>();
    }
    for (Json& function : functions) function["critical_cycles"] = critical[function["frames"]];
    sort_falling(functions, "cycles");
    sort_falling(functions, "critical_cycles");
}

Json launch_of(const DetailedLaunch& detailed, size_t bytes) {
    Json launch = detailed.launch;
    launch["index"] = detailed.index;
    launch["timeline"] = nullptr;
    clip_texts(launch);
    Json& profile = launch["profile"];
    Json& left_out = profile["left_out"];
    rank_vector_functions(launch["vector_functions"], profile["instructions"]);
    for (Json* list : {&profile["instructions"], &profile["advice"], &launch["vector_functions"]}) {
        for (Json& row : *list) keep_callers(row);
    }
    sort_falling(launch["simt_functions"], "cycles");
    sort_falling(profile["lines"], "cycles");

    const size_t part = bytes / 20;
    fit(launch["cores"], 5 * part, "cores in the table of pipes", left_out);
    fit(profile["instructions"], 5 * part, "instructions' names and lines", left_out);
    fit(launch["vector_functions"], 2 * part, "vector functions", left_out);
    fit(launch["simt_functions"], part, "SIMT functions", left_out);
    fit(profile["lines"], 2 * part, "lines' totals", left_out);
    fit(profile["critical_path"], part, "parts of the critical path", left_out);
    fit(profile["advice"], part, "pieces of advice", left_out);
    fit(profile["ub"], part, "ranges of UB", left_out);
    launch["timeline"] = fitted_timeline(detailed, bytes - std::min(bytes, script_text(launch).size()), left_out);
    return launch;
}

// Small launches go first, so that large ones get the room that they leave.
Json launches_of(const std::vector<DetailedLaunch>& detailed) {
    std::multimap<size_t, const DetailedLaunch*> by_size;
    for (const DetailedLaunch& launch : detailed)
        by_size.emplace(detailed.size() > 1 ? launch.detail.dump().size() : 0, &launch);
    Json launches = Json::array();
    size_t room = kLaunchBytes;
    for (const auto& [size, launch] : by_size) {
        if (!launches.empty()) room -= std::min(room, script_text(launches.back()).size());
        launches.push_back(launch_of(*launch, room / (detailed.size() - launches.size())));
    }
    return launches;
}

// What the verdict needs, counted before any list is cut.
Json totals_of(const Json& report) {
    const auto count = [](const Json& list, const char* key, const Json& value) {
        return std::count_if(list.begin(), list.end(), [&](const Json& item) { return item[key] == value; });
    };
    uint64_t cycles = 0, compared = 0, mismatches = 0, allowed = 0;
    for (const Json& launch : report["launches"]) cycles += launch["cycles"].get<uint64_t>();
    for (const Json& argument : report.contains("case") ? report["case"]["arguments"] : Json::array()) {
        compared += argument["elements"].get<uint64_t>();
        (argument["passed"] == true ? allowed : mismatches) += argument["mismatches"].get<uint64_t>();
    }
    return {{"errors", count(report["findings"], "severity", "error")},
            {"warnings", count(report["findings"], "severity", "warning")},
            {"suppressed", report["suppressed"].size()},
            {"launches", report["launches"].size()},
            {"incomplete", count(report["launches"], "completed", false)},
            {"cycles", cycles},
            {"compared", compared},
            {"mismatches", mismatches},
            {"allowed", allowed}};
}

Json errors_first(const Json& findings) {
    Json sorted = Json::array();
    for (const bool errors : {true, false}) {
        for (const Json& finding : findings) {
            if ((finding["severity"] == "error") == errors) sorted.push_back(finding);
        }
    }
    return sorted;
}

Json figures_of(const Json& config) {
    Json figures = Json::array();
    for (const auto& [key, figure] : config["figures"].items()) {
        figures.push_back({{"key", key},
                           {"value", figure["value"]},
                           {"unit", figure["unit"]},
                           {"basis", figure["basis"]},
                           {"origin", figure["origin"]}});
    }
    return figures;
}

// As text, since a script's numbers have only 53 bits.
void spell_out_choice(Json& choice) {
    Json fields = Json::array();
    for (const auto& field : choice["tiling"].items())
        fields.push_back(
            Json::array({field.key(), field.value().is_string() ? field.value() : Json(field.value().dump())}));
    choice["tiling"] = std::move(fields);
    choice["key"] = choice["key"].dump();
}

// An argument matters more than the map of another.
void fit_arguments(Json& arguments, Json& left_out) {
    size_t used = 0;
    for (Json& argument : arguments) {
        if (argument["map"].is_null()) continue;
        used += script_text(argument["map"]).size();
        if (used <= kMapBytes) continue;
        argument["map"] = nullptr;
        left_out.push_back("This page has no room for the map of " + argument["name"].get<std::string>() + ".");
    }
    fit(arguments, kShortListBytes + kMapBytes, "compared arguments", left_out);
}

void fit_traces(Json& traces, Json& left_out) {
    for (Json& trace : traces) {
        for (Json& step : trace["steps"]) keep_callers(step);
        fit(trace["steps"], kTraceBytes / 2, "steps of a trace", left_out);
        fit(trace["inputs"], kTraceBytes / 10, "inputs of a trace", left_out);
    }
    fit(traces, kTraceBytes, "traces", left_out);
}

}  // namespace

void write_page(const RunRecord& record, std::ostream& out) {
    Json data = record.report, left_out = Json::array();
    data["totals"] = totals_of(record.report);
    data["findings"] = errors_first(record.report["findings"]);
    data["config"]["figures"] = figures_of(record.report["config"]);
    if (data.contains("operator")) spell_out_choice(data["operator"]);
    clip_texts(data);

    fit(data["findings"], kFindingBytes, "findings", left_out);
    fit(data["suppressed"], kShortListBytes, "suppressed findings", left_out);
    fit(data["launches"], kShortListBytes, "launches in its list", left_out);
    fit(data["command"], kShortListBytes, "words of the command", left_out);
    fit(data["config"]["figures"], kShortListBytes, "figures of the config", left_out);
    if (data.contains("case")) fit_arguments(data["case"]["arguments"], left_out);
    fit_traces(data["traces"], left_out);
    if (data.contains("operator")) fit(data["operator"]["tiling"], kShortListBytes, "fields of the tiling", left_out);
    // An object that grows copies its members, so these get their places while it is small.
    data.update({{"detailed", nullptr}, {"sources", nullptr}, {"left_out", nullptr}});
    data["detailed"] = launches_of(record.detailed);
    data["sources"] = sources_of(data, kSourceBytes, left_out);
    data["left_out"] = std::move(left_out);
    // By this last member a reload knows whether the view that it kept is of this run.
    const std::string text = script_text(data);
    out << kPageBeforeData << std::string_view(text).substr(0, text.size() - 1) << R"(,"fingerprint":")"
        << std::hash<std::string>{}(text) << R"("})" << kPageAfterData;
}

}  // namespace davsim::report
