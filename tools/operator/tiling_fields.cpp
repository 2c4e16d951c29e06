#include "tools/operator/tiling_fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "isa/formats/types.h"
#include "tools/case/plan.h"
#include "tools/data/codes.h"

namespace davsim::operators {
namespace {

// A number, a bool or an array of them, with its whole name and its offset from the start of the data.
using Field = binary::Parameter;

bool is_scalar(const Field& field) {
    if (field.kind == Field::Kind::Bool) return true;
    return field.kind == Field::Kind::Number && (field.number != isa::Type::None || field.type.ends_with("double"));
}

void list_fields(const Field& part, const std::string& name, uint64_t offset, std::vector<Field>& fields) {
    const bool is_array = part.kind == Field::Kind::Array;
    if (is_scalar(is_array ? part.members.at(0) : part)) {
        Field& field = fields.emplace_back(part);
        field.name = name;
        field.offset = offset;
    } else if (is_array) {
        const Field& element = part.members[0];
        for (uint64_t at = 0; element.bytes > 0 && at < part.bytes / element.bytes; ++at)
            list_fields(element, fmt::format("{}[{}]", name, at), offset + at * element.bytes, fields);
    } else if (part.kind == Field::Kind::Struct) {
        for (const Field& member : part.members)
            list_fields(member, name.empty() ? member.name : name + '.' + member.name, offset + member.offset, fields);
    }
}

nlohmann::ordered_json value_of(const Field& field, std::span<const std::byte> bytes) {
    if (field.kind == Field::Kind::Bool) return bytes[0] != std::byte{0};
    if (field.kind == Field::Kind::Array) {
        auto list = nlohmann::ordered_json::array();
        const Field& element = field.members[0];
        for (uint64_t at = 0; at < field.bytes; at += element.bytes)
            list.push_back(value_of(element, bytes.subspan(at)));
        return list;
    }
    if (isa::is_signed_integer(field.number))
        return data::signed_value(field.number, data::code_at(field.number, bytes, 0));
    if (isa::is_integer(field.number)) return data::code_at(field.number, bytes, 0);
    double number = 0;
    if (field.number == isa::Type::None) {
        std::memcpy(&number, bytes.data(), sizeof number);
    } else {
        // By way of its shortest digits, so that 0.1f reads as 0.1.
        number =
            std::strtod(fmt::format("{}", static_cast<float>(data::value_at(field.number, bytes, 0))).c_str(), nullptr);
    }
    if (std::isfinite(number)) return number;
    return fmt::format("{}", number);  // JSON has no such numbers
}

void apply(const cases::Node& table, const std::string& prefix, const std::vector<Field>& fields,
           std::vector<std::byte>& data, Choice& choice) {
    for (const cases::Node& value : table.table()) {
        const std::string name = prefix + value.key;
        if (value.kind == cases::Node::Kind::Table) {
            apply(value, name + '.', fields, data, choice);
            continue;
        }
        const auto field = std::ranges::find(fields, name, &Field::name);
        if (field == fields.end()) {
            std::vector<std::string> names(fields.size());
            std::ranges::transform(fields, names.begin(), &Field::name);
            value.refuse(fmt::format("the tiling data of key {} has no field '{}'{}", choice.key, name,
                                     cases::suggest(name, names)));
        }
        std::ranges::copy(cases::bytes_of(value, *field), &data[field->offset]);
        if (std::ranges::count(choice.overridden, "tiling." + name) == 0) choice.overridden.push_back("tiling." + name);
    }
}

}  // namespace

void settle_fields(const binary::Parameter& layout, const cases::Node& overrides, std::vector<std::byte>& data,
                   Choice& choice) {
    std::vector<Field> fields;
    list_fields(layout, "", 0, fields);
    apply(overrides, "", fields, data, choice);
    for (const Field& field : fields)
        choice.tiling[field.name] = value_of(field, std::span(data).subspan(field.offset));
}

}  // namespace davsim::operators
