#include "runtime/host/journal/describe.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "runtime/host/process/library_code.h"
#include "runtime/host/process/process.h"
#include "runtime/host/process/source_line.h"

namespace davsim::host {
namespace {

bool is_library(const model::Frame& frame) { return is_library_file(frame.file, installation()); }

std::string place(std::string_view word, const model::Frame& frame) {
    const std::string function = frame.function.empty() ? "" : " in " + frame.function;
    return fmt::format("    {} {}:{}{}\n", word, frame.file, frame.line, function);
}

std::string quote(const model::Frame& frame) {
    const std::string text = source_line(frame.file, frame.line);
    return text.empty() ? "" : fmt::format("      {} | {}\n", frame.line, text);
}

// The outermost function is the one that the user called.
std::string fold(std::string_view word, std::span<const model::Frame> frames) {
    if (frames.empty()) return "";
    return fmt::format("    {} {} ({} library frame{})\n", word, frames.back().function, frames.size(),
                       frames.size() == 1 ? "" : "s");
}

std::string describe(const model::Frames& frames) {
    if (frames.empty()) return "";
    // A kernel that is wholly a library's has nothing else to show.
    const auto folded =
        std::ranges::all_of(frames, is_library) ? [](const model::Frame&) { return false; } : is_library;
    auto own = std::ranges::find_if_not(frames, folded);
    std::string text = place("at", *own) + quote(*own) + fold("inside", {frames.begin(), own});
    while (own != frames.end()) {
        const auto outer = std::next(own);
        own = std::find_if_not(outer, frames.end(), folded);
        text += fold("through", {outer, own});
        if (own != frames.end()) text += place("from", *own);
    }
    return text;
}

std::string describe(const model::FindingSite& site) {
    std::string text = site.core.empty() ? "  on the host" : "  on " + site.core;
    if (!site.pipe.empty()) text += ", pipe " + site.pipe;
    if (!site.note.empty()) text += ": " + site.note;
    return text + '\n' + describe(site.frames);
}

}  // namespace

std::string describe(const model::Finding& finding, std::string_view kernel) {
    std::string text = fmt::format("davsim: {}: {}", name_of(finding.severity), name_of(finding.kind));
    if (!kernel.empty()) text += fmt::format(" in kernel {}", kernel);
    text += ": " + finding.message;
    text += finding.count > 1 ? fmt::format(" ({} times)\n", finding.count) : "\n";
    for (const model::FindingSite& site : finding.sites) text += describe(site);
    return text;
}

}  // namespace davsim::host
