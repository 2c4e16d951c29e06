#include "runtime/host/journal/trace_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "runtime/host/process/library_code.h"
#include "runtime/host/process/process.h"
#include "runtime/host/process/source_line.h"

namespace davsim::host {
namespace {

// The user's innermost line, and the lines that call it.
struct Heading {
    explicit Heading(const model::TraceStep& step) {
        model::Frames own = step.frames;
        std::erase_if(own, [](const model::Frame& frame) { return is_library_file(frame.file, installation()); });
        if (own.empty()) own = step.frames;
        if (own.empty()) return;
        file = own.front().file;
        line = own.front().line;
        for (size_t at = 1; at < own.size(); ++at) {
            const bool is_near = own[at].file == own[at - 1].file;
            const std::string name = std::filesystem::path(own[at].file).filename();
            callers += fmt::format(", from {}{}", is_near ? "line " : name + ':', own[at].line);
        }
    }

    bool operator==(const Heading&) const = default;

    std::string file;
    uint32_t line = 0;
    std::string callers;
};

std::string label_of(const model::TraceStep& step) {
    return step.count > 1 ? fmt::format("{} x{}", step.instruction, step.count) : step.instruction;
}

// A library's call may be hundreds of instructions, and its ends say most.
std::string describe_line(std::span<const model::TraceStep> steps) {
    constexpr size_t kAtEachEnd = 20;
    size_t width = 0, left_out = 0;
    for (const model::TraceStep& step : steps) width = std::max(width, label_of(step).size());
    std::string text;
    for (size_t at = 0; at < steps.size(); ++at) {
        const bool is_inner = steps.size() > 2 * kAtEachEnd + 1 && at >= kAtEachEnd && at + kAtEachEnd < steps.size();
        if (is_inner && steps[at].alerts.empty()) {
            ++left_out;
            continue;
        }
        if (left_out > 0) text += fmt::format("      ... {} more, which a report lists\n", std::exchange(left_out, 0));
        std::string label = label_of(steps[at]);
        for (const std::string& detail : steps[at].details)
            text += fmt::format("      {:{}}  {}\n", std::exchange(label, ""), width, detail);
        for (const std::string& alert : steps[at].alerts)
            text += fmt::format("      {:>{}}  {}\n", "^^^", width, alert);
    }
    return text;
}

}  // namespace

std::string describe(const model::ValueTrace& trace, std::string_view kernel) {
    std::string text = fmt::format("davsim: trace of {} = {} in kernel {}{}\n", trace.element, trace.value, kernel,
                                   trace.steps.empty() ? "" : ", the latest step first");
    for (const std::string& note : trace.notes) text += fmt::format("  {}\n", note);
    std::string callers;
    for (auto first = trace.steps.begin(); first != trace.steps.end();) {
        const model::CoreId core = first->pipe.core;
        if (first == trace.steps.begin() || std::prev(first)->pipe.core != core)
            text += fmt::format("  on {}\n", core.name());
        const Heading heading(*first);
        const auto end = std::find_if(first, trace.steps.end(), [&](const model::TraceStep& step) {
            return step.pipe.core != core || Heading(step) != heading;
        });
        const bool has_same_callers = std::exchange(callers, heading.callers) == heading.callers;
        const std::string source = source_line(heading.file, heading.line);
        text += fmt::format("    {}:{}{}{}\n{}", heading.file, heading.line, has_same_callers ? "" : callers,
                            source.empty() ? "" : " | " + source, describe_line({first, end}));
        first = end;
    }
    if (!trace.inputs.empty()) text += fmt::format("  inputs: {}\n", fmt::join(trace.inputs, "; "));
    return text;
}

}  // namespace davsim::host
