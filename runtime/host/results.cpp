// Sums up launches and puts findings into words.
#include "runtime/host/results.h"

#include <fmt/core.h>

#include <algorithm>

namespace davsim::host {
namespace {

std::string describe(const model::FindingSite& site) {
    std::string text = site.core.empty() ? "  on the host" : "  on " + site.core;
    if (!site.pipe.empty()) text += ", pipe " + site.pipe;
    if (!site.note.empty()) text += ": " + site.note;
    text += '\n';
    for (const model::Frame& frame : site.frames) {
        text += fmt::format("    {} {}:{}", &frame == site.frames.data() ? "at" : "from", frame.file, frame.line);
        text += frame.function.empty() ? "\n" : fmt::format(" in {}\n", frame.function);
    }
    return text;
}

}  // namespace

std::string_view name_of(model::Severity severity) { return severity == model::Severity::Error ? "error" : "warning"; }

const model::Finding* fatal_finding(const std::vector<model::Finding>& findings) {
    const auto found = std::ranges::find_if(findings, &model::Finding::fatal);
    return found == findings.end() ? nullptr : &*found;
}

std::vector<model::PipeResult> busiest_pipes(const model::LaunchResult& launch) {
    std::vector<model::PipeResult> busiest;
    for (const model::CoreResult& core : launch.cores) {
        for (const model::PipeResult& pipe : core.pipes) {
            const auto found = std::ranges::find(busiest, pipe.name, &model::PipeResult::name);
            if (found == busiest.end()) {
                busiest.push_back(pipe);
            } else if (pipe.busy_cycles > found->busy_cycles) {
                *found = pipe;
            }
        }
    }
    return busiest;
}

std::string describe(const model::Finding& finding, std::string_view kernel) {
    std::string text = fmt::format("davsim: {}: {}", name_of(finding.severity), finding.kind);
    if (!kernel.empty()) text += fmt::format(" in kernel {}", kernel);
    text += ": " + finding.message;
    text += finding.count > 1 ? fmt::format(" ({} times)\n", finding.count) : "\n";
    for (const model::FindingSite& site : finding.sites) text += describe(site);
    return text;
}

}  // namespace davsim::host
