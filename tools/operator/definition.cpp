#include "tools/operator/definition.h"

#include <fmt/format.h>

#include <algorithm>

#include "tools/support/text.h"

namespace davsim::operators {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

std::vector<Port> ports_in(const nlohmann::ordered_json& list) {
    std::vector<Port> ports;
    for (const auto& entry : list) {
        Port& port = ports.emplace_back();
        entry.at("name").get_to(port.name);
        if (entry.at("presence") == "optional") port.presence = Port::Presence::Optional;
        if (entry.at("presence") == "dynamic") port.presence = Port::Presence::Dynamic;
        entry.at("types").get_to(port.types);
        entry.at("formats").get_to(port.formats);
        port.value_dependent = entry.value("value_dependent", false);
        port.shape_depends_on_compute = entry.value("shape_depends_on_compute", false);
    }
    return ports;
}

std::string columns_of(std::string_view title, const TextRows& rows) {
    if (rows.empty()) return "";
    std::vector<size_t> widths(rows.front().size());
    for (const auto& row : rows) {
        for (size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
    }
    std::string text = fmt::format("\n{}\n", title);
    for (const auto& row : rows) {
        for (size_t at = 0; at < row.size(); ++at) text += fmt::format("  {:<{}}", row[at], widths[at]);
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

TextRows rows_of(const std::vector<Port>& ports, const std::vector<Port>& sharing_buffers) {
    TextRows rows;
    for (const Port& port : ports) {
        std::string remarks = port.presence == Port::Presence::Required ? "required" : "optional";
        if (port.presence == Port::Presence::Dynamic) remarks = "dynamic";
        if (port.value_dependent) remarks += ", its values steer the tiling";
        if (port.shape_depends_on_compute) remarks += ", the kernel decides its shape";
        if (std::ranges::count(sharing_buffers, port.name, &Port::name) > 0) remarks += ", in place";
        rows.push_back({port.name, remarks});
    }
    return rows;
}

// A column for each port, and a row for each combination that differs.
TextRows combinations_of(const Definition& definition) {
    std::vector<Port> ports = definition.inputs;
    ports.insert(ports.end(), definition.outputs.begin(), definition.outputs.end());
    if (ports.empty()) return {};
    TextRows rows(1);
    for (const Port& port : ports) rows[0].push_back(port.name);
    for (size_t at = 0; at < ports.front().types.size(); ++at) {
        std::vector<std::string> row;
        row.reserve(ports.size());
        for (const Port& port : ports)
            row.push_back(port.types.at(at) + (port.formats.at(at) == "ND" ? "" : " " + port.formats[at]));
        if (std::ranges::count(rows, row) == 0) rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace

Definition::Definition(const nlohmann::ordered_json& answer)
    : name(answer.at("name")),
      file(answer.at("file")),
      function(answer.at("function")),
      chips(answer.at("chips").get<std::vector<std::string>>()),
      for_this_chip(answer.at("for_this_chip")),
      has_tiling(answer.at("has_tiling")),
      infers_shapes(answer.at("infers_shapes")),
      infers_types(answer.at("infers_types")),
      inputs(ports_in(answer.at("inputs"))),
      outputs(ports_in(answer.at("outputs"))),
      whole(answer) {}

std::string json_of(const Definition& definition) { return definition.whole.dump(2); }

std::string describe(const Definition& definition) {
    std::string text = fmt::format("operator {}, whose entry is {} in {}.cpp\n", definition.name, definition.function,
                                   definition.file);
    if (!definition.for_this_chip)
        text += fmt::format("It is not defined for this chip, but for: {}\n", fmt::join(definition.chips, ", "));
    if (!definition.has_tiling) text += "No source registers its tiling, so it cannot run.\n";
    if (!definition.infers_shapes) text += "It infers no shapes, so its outputs must state theirs.\n";
    TextRows attributes;
    for (const auto& attribute : definition.whole.at("attributes")) {
        const bool has_default = attribute.at("required") == false && attribute.contains("default");
        attributes.push_back({attribute.at("name"), attribute.at("type"),
                              has_default ? "default " + attribute["default"].dump() : "required"});
    }
    return support::printable(text + columns_of("Inputs", rows_of(definition.inputs, {})) +
                              columns_of("Outputs", rows_of(definition.outputs, definition.inputs)) +
                              columns_of("Attributes", attributes) +
                              columns_of("Types, with formats other than ND", combinations_of(definition)));
}

}  // namespace davsim::operators
