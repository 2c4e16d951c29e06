#include "runtime/host/operator/plan/describe.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "runtime/host/operator/names.h"
#include "runtime/host/operator/plan/attributes.h"
#include "runtime/host/operator/registry.h"

namespace davsim::op {
namespace {

// A run of capitals is one word, less a last one that starts the next: BNInferV2 is bn_infer_v2.
std::string snake_case(const std::string& name) {
    const auto is_capital = [&](size_t i) { return std::isupper(static_cast<unsigned char>(name[i])) != 0; };
    std::string words;
    for (size_t i = 0; i < name.size(); ++i) {
        const bool before_small = std::islower(static_cast<unsigned char>(name[i + 1])) != 0;
        if (i > 0 && is_capital(i) && name[i - 1] != '_' && (!is_capital(i - 1) || before_small)) words += '_';
        words += static_cast<char>(std::tolower(static_cast<unsigned char>(name[i])));
    }
    return words;
}

Json describe_initial(const ops::ScalarVar& value) {
    if (value.scalar_type >= ops::ScalarType::FLOAT32)
        return json_of({.type = AttributeType::Float, .floats = {static_cast<float>(value.number)}});
    return value.number < 0 ? Json(static_cast<int64_t>(value.number)) : Json(static_cast<uint64_t>(value.number));
}

Json describe_port(const Port& port, bool is_output) {
    const ops::Option presence = port.spec.presence;
    Json json = {
        {"name", port.spec.name},
        {"presence", presence == ops::OPTIONAL  ? "optional"
                     : presence == ops::DYNAMIC ? "dynamic"
                                                : "required"},
        {"value_dependent", port.spec.is_value_dependent},
    };
    if (is_output) json["shape_depends_on_compute"] = port.spec.has_computed_shape;
    for (size_t combination = 0; combination < port.types.size(); ++combination) {
        json["types"].push_back(type_name(port.types[combination]));
        json["formats"].push_back(format_name(port.formats[combination]));
        if (!port.spec.initial.empty()) json["initial"].push_back(describe_initial(port.initial(combination)));
    }
    return json;
}

Json describe_attribute(const Attribute& attribute) {
    Json json = {{"name", attribute.name},
                 {"type", attribute_type_name(attribute.value.type)},
                 {"required", attribute.is_required}};
    if (attribute.has_default && !attribute.is_required) json["default"] = json_of(attribute.value);
    return json;
}

Json describe_operator(const Definition& definition) {
    const auto setting_or_name = [&](const char* key) {
        return definition.settings.contains(key) ? definition.settings.at(key) : snake_case(definition.spec.type);
    };
    Json json = {
        {"name", definition.spec.type},
        {"for_this_chip", definition.is_for_this_chip},
        {"file", setting_or_name("opFile.value")},
        {"function", setting_or_name("opInterface.value")},
        {"settings", definition.settings},
        {"has_tiling", definition.functions->tiling != nullptr},
        {"infers_shapes", definition.functions->infer_shapes != nullptr},
        {"infers_types", definition.functions->infer_types != nullptr},
    };
    for (const char* list : {"chips", "inputs", "outputs", "attributes"}) json[list] = Json::array();
    for (const auto& [chip, config] : definition.spec.chips) json["chips"].push_back(chip);
    for (const Port& port : definition.inputs) json["inputs"].push_back(describe_port(port, false));
    for (const Port& port : definition.outputs) json["outputs"].push_back(describe_port(port, true));
    for (const ops::OpAttrDef& attribute : definition.spec.attributes)
        json["attributes"].push_back(describe_attribute(attribute.spec()));
    return json;
}

bool is_registered(const TilingLayout& layout) {
    return std::ranges::any_of(registered_tiling_classes(), [&](const auto& entry) { return entry.second == &layout; });
}

// A nested class that is not registered is one of those that the kernel's library has.
void describe_struct(const TilingLayout& layout, Json& structs) {
    const auto is_same = [&](const Json& other) { return other.at("name") == layout.name(); };
    if (!is_registered(layout) || std::any_of(structs.begin(), structs.end(), is_same)) return;
    Json fields = Json::array();
    for (const TilingMember& member : layout.members()) {
        if (member.nested != nullptr) describe_struct(*member.nested, structs);
        fields.push_back({{"name", member.name},
                          {"type", member.type},
                          {"offset", member.offset},
                          {"bytes", member.bytes()},
                          {"count", member.count},
                          {"struct", member.nested != nullptr}});
    }
    structs.push_back({{"name", layout.name()}, {"bytes", layout.bytes()}, {"fields", fields}});
}

}  // namespace

Json describe(const std::vector<OperatorSpec>& operators) {
    Json json = {{"operators", Json::array()}, {"tiling_classes", Json::object()}, {"tiling_structs", Json::array()}};
    for (const OperatorSpec& spec : operators) json["operators"].push_back(describe_operator(Definition(spec)));
    for (const auto& [key, layout] : registered_tiling_classes()) {
        json["tiling_classes"][key] = layout->name();
        describe_struct(*layout, json["tiling_structs"]);
    }
    return json;
}

}  // namespace davsim::op
