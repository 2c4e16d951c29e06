// Writes results as JSON. The member names here are those of report.json, and so a promise to users.
#include "runtime/host/journal/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>

#include "runtime/host/choices/protocol.h"
#include "runtime/host/journal/describe.h"
#include "runtime/host/journal/profile_json.h"
#include "runtime/host/journal/results.h"
#include "runtime/host/journal/tiling_choice.h"
#include "runtime/host/journal/timeline_json.h"
#include "runtime/host/journal/trace_text.h"
#include "runtime/host/process/process.h"

namespace davsim::model {

using Json = nlohmann::ordered_json;

static void to_json(Json& json, const FindingSite& site) {
    json = {{"core", site.core}, {"pipe", site.pipe}, {"note", site.note}, {"frames", host::json_of(site.frames)}};
}

static void to_json(Json& json, const Finding& finding) {
    json = {{"kind", name_of(finding.kind)}, {"severity", name_of(finding.severity)},
            {"fatal", finding.fatal},        {"message", finding.message},
            {"count", finding.count},        {"sites", finding.sites}};
}

static void to_json(Json& json, const PipeResult& pipe) {
    json = {{"name", name_of(pipe.pipe)}, {"busy_cycles", pipe.busy_cycles}, {"instructions", pipe.instructions}};
}

static void to_json(Json& json, const CoreResult& core) {
    json = {{"name", core.id.name()}, {"type", core.id.kind()}, {"first_block", core.first_block},
            {"blocks", core.blocks},  {"cycles", core.cycles},  {"pipes", core.pipes}};
}

static void to_json(Json& json, const VectorFunctionResult& function) {
    json = {{"frames", host::json_of(function.frames)},
            {"calls", function.calls},
            {"fused_calls", function.fused_calls},
            {"cycles", function.cycles},
            {"instructions", function.instructions}};
}

static void to_json(Json& json, const LaunchResult& launch) {
    Json pipes = Json::array();
    for (const PipeResult& pipe : host::busiest_pipes(launch)) {
        pipes.push_back({{"name", name_of(pipe.pipe)}, {"max_busy_cycles", pipe.busy_cycles}});
    }
    json = {{"kernel", launch.kernel},
            {"blocks", launch.blocks},
            {"completed", host::fatal_finding(launch.findings) == nullptr},
            {"cycles", launch.cycles},
            {"time_us", launch.time_us},
            {"start", name_of(launch.outset.start)},
            {"hbm_bytes", launch.hbm_bytes},
            {"pipes", std::move(pipes)},
            {"vector_functions", launch.vector_functions},
            {"cores", launch.cores}};
}

static void to_json(Json& json, const TraceStep& step) {
    json = host::source_of(step.frames);
    json.update({{"frames", host::json_of(step.frames)},
                 {"core", step.pipe.core.name()},
                 {"pipe", name_of(step.pipe.pipe)},
                 {"cycle", step.cycle},
                 {"instruction", step.instruction},
                 {"count", step.count},
                 {"details", step.details},
                 {"alert", step.alerts.empty() ? Json() : Json(fmt::to_string(fmt::join(step.alerts, "; ")))}});
}

static void to_json(Json& json, const ValueTrace& trace) {
    json = {{"element", trace.element}, {"value", trace.value}, {"launch", 0},
            {"notes", trace.notes},     {"steps", trace.steps}, {"inputs", trace.inputs}};
}

}  // namespace davsim::model

namespace davsim::host {
namespace {

using model::Json;

const char* journal_path() { return std::getenv(kJournalVariable); }

// One write per line keeps lines whole when several threads or processes share the journal. The file is opened each
// time because programs may close descriptors that they do not know.
void append(const Json& record) {
    const std::string line = record.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
    const int file = open(journal_path(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0) refuse_to_go_on(std::string("cannot open ") + journal_path() + ": " + std::strerror(errno));
    if (write(file, line.data(), line.size()) != std::ssize(line)) {
        refuse_to_go_on(std::string("cannot write results to ") + journal_path() + "; is its disk full?");
    }
    close(file);
}

void add_finding(const model::Finding& finding, std::string_view kernel, const Suppressions& suppressions,
                 Json& record) {
    Json entry = finding;
    const std::vector<std::string> matches = matching(suppressions, finding);
    if (!matches.empty()) entry["suppressed_by"] = matches;
    record[matches.empty() ? "findings" : "suppressed"].push_back(std::move(entry));
    record[matches.empty() ? "texts" : "suppressed_texts"].push_back(host::describe(finding, kernel));
}

}  // namespace

void journal_queued(const std::string& kernel) {
    if (journal_path()) append({{"queued", kernel}});
}

void journal_start(const std::string& kernel) {
    if (journal_path()) append({{"started", kernel}});
}

void journal_tiling_choice(const std::string& choice) {
    if (journal_path()) append({{"tiling", choice}});
}

void journal_launch(const model::LaunchReport& launch, const Libraries& libraries,
                    std::span<const model::ValueTrace> traces, const Suppressions& suppressions) {
    if (!journal_path()) return;
    Json record = {{"launch", static_cast<const model::LaunchResult&>(launch)}};
    record["launch"]["libraries"] = libraries;
    Json& doubts = record["launch"]["doubts"] = Json::array();
    for (const model::Doubt doubt : launch.doubts)
        doubts.push_back({{"kind", name_of(doubt)}, {"message", message_of(doubt)}});
    if (launch.profile && launch.profile->is_partial) {
        Json profiled = record["launch"];
        add_profile(launch, profiled);
        record["until_failure"] = std::move(profiled);
    } else if (launch.profile) {
        add_profile(launch, record["launch"]);
    }
    if (launch.profile && launch.profile->has_timeline) record["detail"] = detail_of(*launch.profile, suppressions);
    for (const model::ValueTrace& trace : traces) {
        record["traces"].push_back(trace);
        record["trace_texts"].push_back(describe(trace, launch.kernel));
    }
    for (const model::Finding& finding : launch.findings) add_finding(finding, launch.kernel, suppressions, record);
    append(record);
}

void journal_finding(const model::Finding& finding, const Suppressions& suppressions) {
    if (!journal_path()) return;
    Json record;
    add_finding(finding, {}, suppressions, record);
    append(record);
}

}  // namespace davsim::host
