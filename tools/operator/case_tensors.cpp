#include "tools/operator/case_tensors.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "isa/formats/types.h"
#include "tools/case/numbers.h"
#include "tools/case/operator_keys.h"
#include "tools/data/codes.h"
#include "tools/data/npy.h"
#include "tools/support/bad_input.h"
#include "tools/support/file_names.h"

namespace davsim::operators {
namespace {

using cases::Node;

// Empty for a file that has none, or that its reader will refuse.
std::optional<data::NpyHeader> npy_header_of(const Node* name) {
    std::error_code absent;
    if (!name || name->kind != Node::Kind::String || !support::has_extension(name->path(), ".npy") ||
        !std::filesystem::is_regular_file(name->path(), absent))
        return std::nullopt;
    try {
        std::ifstream stream(name->path(), std::ios::binary);
        return data::read_npy_header(stream);
    } catch (const BadInput&) {
        return std::nullopt;
    }
}

// The name of the type that a file records, if it does.
std::string type_in(const std::optional<data::NpyHeader>& header) {
    if (!header) return "";
    if (header->kind == 'b') return "bool";
    if (header->kind == 'V') return header->width == 2 ? "bfloat16" : "";
    const std::optional<isa::Type> type = data::type_named(fmt::format("{}{}", header->kind, 8 * header->width));
    return type ? data::name_of(*type) : "";
}

// Data knows no bools, only bytes.
std::string type_named_by(const Node& dtype) {
    return dtype.string() == "bool" ? "bool" : data::name_of(cases::type_at(dtype, dtype.string()));
}

bool takes(const Port& port, const std::string& type) { return std::ranges::count(port.types, type) > 0; }

// Empty if it takes several.
std::string only_type_of(const Port& port) {
    const bool is_alone =
        !port.types.empty() && std::ranges::count(port.types, port.types[0]) == std::ssize(port.types);
    return is_alone && data::type_named(port.types[0]) ? port.types[0] : "";
}

Node member_of(const Node& table, const char* key, Node::Kind kind) {
    return {kind, key, table.file, table.line, 0, 0, {}, {}};
}

void set_type(Node& table, const std::string& type) {
    std::erase_if(table.items, [](const Node& member) { return member.key == "dtype"; });
    table.items.push_back(member_of(table, "dtype", Node::Kind::String));
    table.items.back().letters = type;
}

void set_shape(Node& table, const data::Shape& shape) {
    std::erase_if(table.items, [](const Node& member) { return member.key == "shape"; });
    Node list = member_of(table, "shape", Node::Kind::List);
    for (const uint64_t extent : shape) {
        list.items.push_back(member_of(table, "shape", Node::Kind::Integer));
        list.items.back().whole = static_cast<int64_t>(extent);
    }
    table.items.push_back(std::move(list));
}

Tensor layout_in(const Node& table) {
    Tensor tensor;
    if (const Node* dtype = table.find("dtype")) tensor.type = type_named_by(*dtype);
    if (const Node* shape = table.find("shape")) tensor.shape = cases::read_shape(*shape);
    if (const Node* format = table.find("format")) tensor.format = format->string();
    if (const Node* shape = table.find("origin_shape")) tensor.origin_shape = cases::read_shape(*shape);
    if (const Node* format = table.find("origin_format")) tensor.origin_format = format->string();
    return tensor;
}

}  // namespace

std::vector<const Node*> tensor_tables(const Node& argument, const Port& port) {
    if (const Node* name = argument.find("name"); name && name->string() != port.name)
        name->refuse(fmt::format("this argument of the operator is '{}', not '{}'", port.name, name->string()));
    if (cases::is_absent(argument)) {
        if (port.presence == Port::Presence::Required)
            argument.refuse(fmt::format("'{}' is required, so it cannot be absent", port.name));
        return {};
    }
    const Node* list = argument.find("list");
    if (!list) return {&argument};
    if (port.presence != Port::Presence::Dynamic)
        list->refuse(fmt::format("'{}' is one tensor, so it takes no 'list'", port.name));
    std::vector<const Node*> tables;
    tables.reserve(list->items.size());
    for (const Node& table : list->items) tables.push_back(&table);
    return tables;
}

LoadedInput load_input(const Node& table, const Port& port, uint64_t room) {
    const Node* file = table.find("input");
    if (!file && !table.find("fill") && !table.find("random")) {
        table.refuse(fmt::format("'{}' is an input, so it needs 'input', 'fill' or 'random'{}", port.name,
                                 port.presence == Port::Presence::Required ? "" : ", or else absent = true"));
    }
    Tensor tensor = layout_in(table);
    const std::optional<data::NpyHeader> header = npy_header_of(file);
    if (tensor.type.empty()) tensor.type = type_in(header);
    if (tensor.type.empty() && (!header || header->kind == 'V')) tensor.type = only_type_of(port);
    const bool is_other_file = file && file->kind == Node::Kind::String && support::has_extension(file->path(), ".npy");
    if (tensor.type.empty() && !is_other_file)
        table.refuse(fmt::format("'{}' takes several types, so the argument needs a 'dtype'", port.name));

    Node buffer = cases::buffer_keys_of(table);
    if (!tensor.type.empty()) set_type(buffer, tensor.type);
    cases::Region region = cases::load_buffer(buffer, isa::Type::None, room);
    if (tensor.type.empty()) tensor.type = data::name_of(region.start.type);
    tensor.shape = region.start.shape;
    tensor.values = region.start.bytes;
    return {std::move(region), std::move(tensor)};
}

Tensor stated_output(const Node& table, const Port& port, const Definition& definition) {
    Tensor tensor = layout_in(table);
    const Node* expect = table.find("expect");
    const std::optional<data::NpyHeader> header = npy_header_of(expect);
    if (tensor.type.empty() && !definition.infers_types && takes(port, type_in(header))) tensor.type = type_in(header);
    if (tensor.shape || (definition.infers_shapes && !port.shape_depends_on_compute)) return tensor;
    if (header) tensor.shape = header->shape;
    if (expect && expect->kind == Node::Kind::List) tensor.shape = cases::shape_of(*expect);
    return tensor;
}

cases::Region load_output(const Node& table, const Output& output, uint64_t room) {
    Node buffer = cases::buffer_keys_of(table);
    const std::string& type = output.tensor.type;
    if (type == "uint1") {  // a mask, which files hold as bytes
        data::Shape shape = *output.tensor.shape;
        if (shape.empty() || shape.back() % 8 != 0) shape = {data::elements_of(shape) + 7};
        shape.back() /= 8;
        set_type(buffer, "uint8");
        set_shape(buffer, shape);
    } else {
        if (!data::type_named(type))
            table.refuse(fmt::format("the output has type {}, which a case cannot hold", type));
        set_type(buffer, type);
        set_shape(buffer, *output.tensor.shape);
    }
    if (output.initial.empty()) return cases::load_buffer(buffer, isa::Type::None, room);

    // On a card it is filled before the launch, whatever it held.
    std::erase_if(buffer.items, [](const Node& member) {
        return member.key == "input" || member.key == "random" || member.key == "fill";
    });
    cases::Region region = cases::load_buffer(buffer, isa::Type::None, room);
    region.role = cases::Role::Written;
    region.start.bytes.resize(region.bytes);
    for (size_t at = 0; at < region.bytes; ++at) region.start.bytes[at] = output.initial[at % output.initial.size()];
    return region;
}

}  // namespace davsim::operators
