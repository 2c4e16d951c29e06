#include "tools/operator/plan_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <cmath>

#include "tools/operator/planner.h"

namespace davsim::operators {
namespace {

std::vector<std::byte> from_hex(const std::string& digits) {
    const std::string letters = boost::algorithm::unhex(digits);
    const std::span bytes = std::as_bytes(std::span(letters));
    return {bytes.begin(), bytes.end()};
}

Json attribute_of(const cases::Node& value) {
    switch (value.kind) {
        case cases::Node::Kind::Bool: return value.whole != 0;
        case cases::Node::Kind::Integer: return value.whole;
        case cases::Node::Kind::Real:
            return std::isfinite(value.real) ? Json(value.real)
                                             : Json(fmt::format("{}", std::isnan(value.real) ? NAN : value.real));
        case cases::Node::Kind::String: return value.letters;
        case cases::Node::Kind::List: break;
        default: value.refuse_as_not("a number, a string, true, false or a list");
    }
    Json list = Json::array();
    for (const cases::Node& item : value.items) list.push_back(attribute_of(item));
    return list;
}

Json attributes_of(const Definition& definition, const cases::Node& table) {
    std::vector<std::string> known;
    for (const Json& attribute : definition.whole.at("attributes")) known.push_back(attribute.at("name"));
    Json attributes = Json::object();
    for (const cases::Node& value : table.table()) {
        if (std::ranges::count(known, value.key) == 0) {
            value.refuse(fmt::format("{} has no attribute '{}'{}", definition.name, value.key,
                                     known.empty() ? ", nor any other" : cases::suggest(value.key, known)));
        }
        attributes[value.key] = attribute_of(value);
    }
    return attributes;
}

Json tensors_of(const std::vector<Port>& ports, const std::vector<std::vector<Tensor>>& given) {
    Json lists = Json::array();
    for (size_t at = 0; at < ports.size(); ++at) {
        Json& list = lists.emplace_back(Json::array());
        for (const Tensor& tensor : given.at(at)) {
            Json& entry = list.emplace_back(Json::object());
            if (!tensor.type.empty()) entry["type"] = tensor.type;
            if (tensor.shape) entry["shape"] = *tensor.shape;
            if (!tensor.format.empty()) entry["format"] = tensor.format;
            if (tensor.origin_shape) entry["origin_shape"] = *tensor.origin_shape;
            if (!tensor.origin_format.empty()) entry["origin_format"] = tensor.origin_format;
            if (!ports[at].value_dependent) continue;
            const auto* values = reinterpret_cast<const char*>(tensor.values.data());
            entry["values"] = boost::algorithm::hex_lower(std::string(values, values + tensor.values.size()));
        }
    }
    return lists;
}

}  // namespace

Json plan_request(const Definition& definition, const Call& call) {
    return {{"ask", "plan"},
            {"operator", definition.name},
            {"inputs", tensors_of(definition.inputs, call.inputs)},
            {"outputs", tensors_of(definition.outputs, call.outputs)},
            {"attributes", attributes_of(definition, call.attributes)}};
}

std::vector<std::vector<Output>> outputs_in(const Json& plan, const Definition& definition, const Call& call) {
    std::vector<std::vector<Output>> outputs;
    for (const Port& port : definition.outputs) {
        const Json& list = plan.at("outputs").at(outputs.size());
        const size_t input = std::ranges::find(definition.inputs, port.name, &Port::name) - definition.inputs.begin();
        std::vector<Output>& made = outputs.emplace_back();
        for (const Json& entry : list) {
            Output& output = made.emplace_back();
            entry.at("type").get_to(output.tensor.type);
            output.tensor.shape = entry.at("shape").get<data::Shape>();
            entry.at("format").get_to(output.tensor.format);
            output.initial = from_hex(entry.value("initial", ""));
            if (input < call.inputs.size() && made.size() <= call.inputs[input].size()) output.input = input;
        }
    }
    return outputs;
}

std::vector<std::byte> tiling_data_in(const Json& plan) { return from_hex(plan.at("tiling")); }

}  // namespace davsim::operators
