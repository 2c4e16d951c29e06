#include "tools/operator/tiling_classes.h"

#include <algorithm>

#include "isa/formats/types.h"
#include "tools/data/tensor.h"

namespace davsim::operators {
namespace {

std::optional<binary::Parameter> layout_of(std::string type, const std::vector<op::TilingClass>& classes) {
    using Kind = binary::Parameter::Kind;
    binary::Parameter layout;
    layout.type = type;
    const auto found = std::ranges::find(classes, type, &op::TilingClass::name);
    if (found == classes.end()) {
        if (type.ends_with("_t")) type.resize(type.size() - 2);
        layout.kind = type == "bool" ? Kind::Bool : Kind::Number;
        layout.number = data::type_named(type).value_or(isa::Type::None);
        layout.bytes = isa::bytes_of(layout.number);
        return layout.bytes > 0 ? std::optional(layout) : std::nullopt;
    }
    layout.kind = Kind::Struct;
    layout.bytes = found->bytes;
    for (const op::TilingField& field : found->fields) {
        std::optional<binary::Parameter> member = layout_of(field.type, classes);
        if (!member) continue;
        if (field.count > 0)
            member = binary::Parameter{"", field.type, Kind::Array, {}, 0, field.count * member->bytes, {*member}};
        member->name = field.name;
        member->offset = field.offset;
        layout.members.push_back(std::move(*member));
    }
    return layout;
}

}  // namespace

TilingClasses::TilingClasses(const nlohmann::ordered_json& description) {
    for (const auto& entry : description.at("tiling_classes").items()) registered[entry.key()] = entry.value();
    for (const auto& entry : description.at("tiling_structs")) {
        op::TilingClass& made = classes.emplace_back();
        entry.at("name").get_to(made.name);
        made.bytes = entry.at("bytes");
        for (const auto& field : entry.at("fields"))
            made.fields.push_back(
                {field.at("type"), field.at("name"), field.at("count"), field.at("struct"), field.at("offset")});
    }
}

std::optional<binary::Parameter> TilingClasses::layout_for(const std::string& type, uint64_t key) const {
    for (const std::string& name : {type + '_' + std::to_string(key), type}) {
        if (const auto found = registered.find(name); found != registered.end())
            return layout_of(found->second, classes);
    }
    return std::nullopt;
}

}  // namespace davsim::operators
