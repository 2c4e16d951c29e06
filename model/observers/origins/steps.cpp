#include "model/observers/origins/steps.h"

#include <set>

#include "model/base/results/library_code.h"

namespace davsim::model::origins {
namespace {

std::pair<std::string, uint32_t> own_line_of(const Frames& frames) {
    const auto own = std::ranges::find_if(frames, [](const Frame& frame) { return !is_library_file(frame.file); });
    return own != frames.end() ? std::pair(own->file, own->line) : std::pair(std::string(), 0U);
}

}  // namespace

Steps::Id Steps::add(const Effect& effect, const isa::Site* site, std::string instruction, std::string detail,
                     bool routine) {
    const auto [entry, is_new] = ids_.try_emplace({site, instruction}, steps_.size());
    if (is_new) {
        steps_.push_back(
            {{frames_of(site), std::move(instruction), effect.pipe, effect.cycle}, detail, {}, {}, routine});
    }
    Step& step = steps_[entry->second];
    ++step.shown.count;
    // The one execution that is out of the ordinary must not be folded away.
    if (step.routine && !routine) step.last = detail;
    step.routine &= routine;
    step.first = std::move(detail);
    step.first_core = effect.pipe.core;
    return entry->second;
}

Steps::Id Steps::add_aside(const Effect& effect, const isa::Site* site, std::string instruction,
                           const std::string& detail) {
    steps_.push_back({{frames_of(site), std::move(instruction), effect.pipe, effect.cycle, 1},
                      detail,
                      detail,
                      effect.pipe.core,
                      false});
    return steps_.size() - 1;
}

void Steps::alert(Id step, std::string text) {
    std::vector<std::string>& alerts = steps_[step].shown.alerts;
    if (std::ranges::find(alerts, text) == alerts.end()) alerts.push_back(std::move(text));
    steps_[step].routine = false;
}

bool Steps::note_odd_result(Id step, const std::string& detail, Element result, std::span<const Element> operands) {
    first_seen_ = {step, detail};
    const bool arose = result.is_nan() ? std::ranges::none_of(operands, &Element::is_nan)
                                       : std::ranges::all_of(operands, &Element::is_finite);
    if (arose) (result.is_nan() ? first_nan_ : first_infinity_) = first_seen_;
    return arose;
}

void Steps::alert(const std::optional<Oddity>& oddity, std::string_view words) {
    if (!oddity) return;
    const Step& step = steps_[oddity->step];
    const bool is_shown = step.shown.count == 1 && step.last == oddity->detail;
    alert(oddity->step, is_shown ? std::string(words) : fmt::format("{}: {}", words, oddity->detail));
}

std::vector<TraceStep> Steps::finish(bool ends_finite) {
    alert(first_nan_, "the first NaN arises here");
    alert(first_infinity_, "the first infinity arises here");
    if (!ends_finite && !first_nan_ && !first_infinity_) alert(first_seen_, "an operand is not finite from here on");

    std::set<std::pair<std::string, uint32_t>> lines;
    for (const Step& step : steps_) {
        if (!step.routine) lines.insert(own_line_of(step.shown.frames));
    }
    std::vector<TraceStep> shown;
    for (Step& step : steps_) {
        if (step.routine && lines.contains(own_line_of(step.shown.frames))) continue;
        const std::string core = step.first_core == step.shown.pipe.core ? "" : ", on " + step.first_core.name();
        step.shown.details = {step.last};
        if (step.first != step.last || !core.empty())
            step.shown.details = {"last: " + step.last, fmt::format("first{}: {}", core, step.first)};
        shown.push_back(std::move(step.shown));
    }
    return shown;
}

}  // namespace davsim::model::origins
