#include "tools/run/case_traces.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/host/choices/log_levels.h"
#include "runtime/host/choices/protocol.h"
#include "tools/case/region.h"
#include "tools/data/codes.h"
#include "tools/run/report_folder.h"
#include "tools/support/bad_input.h"
#include "tools/support/process.h"

namespace davsim::run {
namespace {

const data::Tensor& layout_of(const cases::Region& region) { return region.expected ? *region.expected : region.start; }

bool has_elements(const cases::Region& region) {
    return region.role != cases::Role::Parameter && layout_of(region).type != isa::Type::None;
}

}  // namespace

CaseTraces::CaseTraces(const cases::Plan& plan, const std::vector<ElementName>& asked) : plan_(plan) {
    for (const ElementName& name : asked) add(name, true);
}

void CaseTraces::add(const ElementName& name, bool is_printed) {
    const auto refuse = [&](const std::string& why) {
        return BadInput(fmt::format("--trace '{}': {}", name.text, why));
    };
    // An operator's input and output may share a name, and then the output is meant.
    const auto region = std::find_if(plan_.regions.rbegin(), plan_.regions.rend(), [&](const cases::Region& each) {
        return has_elements(each) && each.name == name.tensor;
    });
    if (region == plan_.regions.rend()) {
        std::vector<std::string> names;
        for (const cases::Region& each : plan_.regions) {
            if (has_elements(each)) names.push_back(each.name);
        }
        throw refuse(fmt::format("the case has no tensor '{}'; it has {}", name.tensor,
                                 names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
    }
    // One number counts through all elements.
    const data::Shape& own = layout_of(*region).shape;
    const data::Shape shape = name.index.size() == 1 ? data::Shape{data::elements_of(own)} : own;
    if (!std::ranges::equal(name.index, shape, std::less()))
        throw refuse(fmt::format("'{}' has the shape {}", name.tensor, data::text_of(own)));
    Element element{static_cast<size_t>(plan_.regions.rend() - region - 1), 0, is_printed};
    for (size_t axis = 0; axis < shape.size(); ++axis) element.offset = element.offset * shape[axis] + name.index[axis];
    const auto is_same = [&](const Element& each) {
        return each.region == element.region && each.offset == element.offset;
    };
    if (std::ranges::none_of(elements_, is_same)) elements_.push_back(element);
}

void CaseTraces::add_mismatches(const Verdict& verdict, bool for_report) {
    bool prints = elements_.empty();  // whoever asks for an element wants that one
    for (const ComparedArgument& argument : verdict.arguments) {
        if (argument.passes()) continue;
        std::vector<data::Mismatch> mismatches = argument.comparison.first;
        if (argument.comparison.worst) mismatches.push_back(*argument.comparison.worst);
        for (const data::Mismatch& mismatch : mismatches) {
            if (prints || for_report) add({"", argument.name, mismatch.index}, std::exchange(prints, false));
        }
    }
}

std::string CaseTraces::request() const {
    nlohmann::json tensors = nlohmann::json::array(), elements = nlohmann::json::array();
    std::map<size_t, size_t> places;
    for (size_t at = 0; at < plan_.regions.size(); ++at) {
        const cases::Region& region = plan_.regions[at];
        if (region.role == cases::Role::Parameter) continue;
        places[at] = tensors.size();
        tensors.push_back({{"region", at},
                           {"offset", 0},
                           {"name", region.name},
                           {"type", data::name_of(layout_of(region).type)},
                           {"shape", layout_of(region).shape},
                           {"is_input", region.role == cases::Role::Written}});
    }
    for (const Element& element : elements_) elements.push_back({places.at(element.region), element.offset});
    return nlohmann::json{{"tensors", tensors}, {"elements", elements}}.dump();
}

void CaseTraces::run(std::vector<std::string> command, Verdict& verdict) const {
    const TemporaryFile journal(std::filesystem::temp_directory_path());
    command.push_back(request());
    // The first run has printed, logged, checked and profiled all that there is.
    const support::Ending ending =
        support::run_silently(command, {.variables = {{host::kJournalVariable, journal.path()},
                                                      {host::kChecksVariable, "off"},
                                                      {host::kProfileVariable, ""},
                                                      {host::kLogVariable, ""}}});
    std::ifstream lines(journal.path());
    for (std::string line; std::getline(lines, line);) {
        auto record = nlohmann::ordered_json::parse(line, nullptr, /*allow_exceptions=*/false);
        if (!record.contains("traces")) continue;
        for (size_t at = 0; at < elements_.size(); ++at) {
            if (elements_[at].is_printed) verdict.printed_traces += record["trace_texts"].at(at).get<std::string>();
            verdict.traces.push_back(record["traces"].at(at).dump());
        }
    }
    if (verdict.traces.empty()) throw std::runtime_error(fmt::format("its run ended with status {}", ending.status));
}

}  // namespace davsim::run
