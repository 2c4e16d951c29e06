#include "runtime/host/operator/plan/attributes.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "runtime/host/operator/plan/refusal.h"

namespace davsim::op {
namespace {

bool is_list(AttributeType type) { return type >= AttributeType::ListBool; }

std::optional<int64_t> integer_in(const Json& json) {
    if (!json.is_number_integer() || (json.is_number_unsigned() && json.get<uint64_t>() > INT64_MAX))
        return std::nullopt;
    return json.get<int64_t>();
}

std::optional<int64_t> flag_in(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    return json == 0 || json == 1 ? integer_in(json) : std::nullopt;
}

std::optional<float> float_in(const Json& json) {
    if (json == "inf" || json == "-inf" || json == "nan") return std::stof(json.get<std::string>());
    return json.is_number() ? std::optional(json.get<float>()) : std::nullopt;
}

template <typename Element, typename Read>
bool read_all(const Json& list, Read read, std::vector<Element>& elements) {
    if (!list.is_array()) return false;
    for (const Json& json : list) {
        const std::optional<Element> element = read(json);
        if (!element) return false;
        elements.push_back(*element);
    }
    return true;
}

std::optional<std::vector<int64_t>> integers_in(const Json& json) {
    std::vector<int64_t> integers;
    return read_all(json, integer_in, integers) ? std::optional(integers) : std::nullopt;
}

// False if the JSON is not of the value's type.
bool read_value(const Json& json, AttributeValue& value) {
    const Json list = is_list(value.type) ? json : Json::array({json});
    switch (value.type) {
        case AttributeType::Bool:
        case AttributeType::ListBool: return read_all(list, flag_in, value.integers);
        case AttributeType::Int:
        case AttributeType::ListInt: return read_all(list, integer_in, value.integers);
        case AttributeType::Float:
        case AttributeType::ListFloat: return read_all(list, float_in, value.floats);
        case AttributeType::ListListInt: return read_all(list, integers_in, value.lists);
        default: value.text = json.is_string() ? json.get<std::string>() : ""; return json.is_string();
    }
}

const char* wanted_words(AttributeType type) {
    constexpr const char* kWords[] = {"nothing",
                                      "true or false",
                                      "an integer",
                                      "a number",
                                      "a string",
                                      "a list of true and false",
                                      "a list of integers",
                                      "a list of numbers",
                                      "a list of lists of integers"};
    return kWords[static_cast<int>(type)];
}

void refuse_unknown_attributes(const Definition& definition, const Json& given) {
    std::vector<std::string> names;
    for (const ops::OpAttrDef& attribute : definition.spec.attributes) names.push_back(attribute.spec().name);
    for (const auto& [name, value] : given.get_ref<const Json::object_t&>()) {
        if (std::ranges::count(definition.attributes, name, &Attribute::name) == 0) {
            refuse("{} has no attribute {}; it has {}", definition.spec.type, name,
                   names.empty() ? "none" : listed(names, "and"));
        }
    }
}

Json json_of_float(float number) {
    if (std::isnan(number)) return "nan";
    if (std::isinf(number)) return number > 0 ? "inf" : "-inf";
    // By way of its shortest text, so that 0.1f is 0.1.
    return std::stod(fmt::format("{}", number));
}

}  // namespace

std::string_view attribute_type_name(AttributeType type) {
    constexpr std::string_view kNames[] = {"none",      "bool",     "int",        "float",        "string",
                                           "list_bool", "list_int", "list_float", "list_list_int"};
    return kNames[static_cast<int>(type)];
}

Json json_of(const AttributeValue& value) {
    if (value.type == AttributeType::String) return value.text;
    if (value.type == AttributeType::ListListInt) return value.lists;
    const bool is_flag = value.type == AttributeType::Bool || value.type == AttributeType::ListBool;
    Json list = Json::array();
    for (const int64_t integer : value.integers) list.push_back(is_flag ? Json(integer != 0) : Json(integer));
    for (const float number : value.floats) list.push_back(json_of_float(number));
    return is_list(value.type) ? list : list.at(0);
}

Attributes::Attributes(const Definition& definition, const Json& given) {
    refuse_unknown_attributes(definition, given);
    for (const Attribute& attribute : definition.attributes) {
        const AttributeType type = attribute.value.type;
        AttributeValue value{type};
        if (const Json json = given.value(attribute.name, Json()); !json.is_null()) {
            if (!read_value(json, value)) {
                refuse("the attribute {} of {} must be {}, and is {}", attribute.name, definition.spec.type,
                       wanted_words(type), json.dump());
            }
        } else if (attribute.is_required) {
            refuse("{} needs the attribute {}, as {}", definition.spec.type, attribute.name, wanted_words(type));
        } else if (attribute.has_default) {
            value = attribute.value;
        } else if (!is_list(type)) {
            read_value(0, value);
        }
        if (addresses_.size() < definition.spec.attributes.size()) by_name_[attribute.name] = json_of(value);
        stored_.push_back({std::move(value)});
        addresses_.push_back(address_of(stored_.back()));
    }
}

const void* Attributes::address_of(Stored& stored) {
    AttributeValue& value = stored.value;
    // Tilings take null elements for a fault, even where there are none.
    const auto view = [&](auto& elements) {
        elements.reserve(1);
        return &stored.lists.emplace_back(elements.data(), elements.size());
    };
    switch (value.type) {
        // Tilings also read these as narrower integers, which have the same first bytes.
        case AttributeType::Bool:
        case AttributeType::Int: return value.integers.data();
        case AttributeType::Float: return value.floats.data();
        case AttributeType::ListBool:
            stored.flags.assign(value.integers.begin(), value.integers.end());
            return view(stored.flags);
        case AttributeType::ListInt: return view(value.integers);
        case AttributeType::ListFloat: return view(value.floats);
        case AttributeType::ListListInt:
            for (std::vector<int64_t>& list : value.lists) view(list);
            stored.list_of_lists = {stored.lists.data(), stored.lists.size()};
            return &stored.list_of_lists;
        default: return value.text.c_str();
    }
}

}  // namespace davsim::op
