#include "tools/case/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "isa/formats/types.h"
#include "tools/case/entry.h"
#include "tools/case/numbers.h"

namespace davsim::cases {
namespace {

using binary::KernelInfo;
using binary::Parameter;
using Kind = Node::Kind;

const KernelInfo& choose_kernel(const Case& launch, const std::vector<KernelInfo>& kernels) {
    if (!launch.entry && kernels.size() == 1) return kernels[0];
    std::vector<const KernelInfo*> matches;
    if (launch.entry) matches = kernels_named(launch.entry->string(), kernels);
    if (matches.size() == 1) return *matches[0];
    std::string names;
    for (const KernelInfo& kernel : kernels) names += "\n  " + kernel.name;
    const std::string& file = launch.kernel.string();
    if (kernels.empty()) launch.kernel.refuse(fmt::format("'{}' has no kernel; a template needs an instance", file));
    if (!launch.entry)
        launch.kernel.refuse(fmt::format("'entry' must choose among the kernels of '{}':{}", file, names));
    launch.entry->refuse(fmt::format("'{}' names {} kernel of '{}', which has:{}", launch.entry->string(),
                                     matches.empty() ? "no" : "more than one", file, names));
}

// Fields lie as the members of a C struct would.
std::vector<std::byte> pack_fields(const Node& fields) {
    std::vector<std::byte> bytes;
    size_t widest = 1;
    const auto align = [&](size_t step) { bytes.resize((bytes.size() + step - 1) / step * step); };
    for (const Node& field : fields.list()) {
        if (field.kind != Kind::Table || field.items.size() != 1) {
            field.refuse("each field must be one type and its value, such as { uint32 = 8 } or { float32 = [1, 2] }");
        }
        const Node& values = field.items[0];
        const data::Tensor tensor = tensor_of(values, type_at(values, values.key));
        widest = std::max<size_t>(widest, isa::bytes_of(tensor.type));
        align(isa::bytes_of(tensor.type));
        bytes.insert(bytes.end(), tensor.bytes.begin(), tensor.bytes.end());
    }
    align(widest);
    return bytes;
}

class Binder {
public:
    Binder(Plan& plan, uint64_t gm_bytes) : plan_(plan), room_(gm_bytes) {}

    void add_argument(const Node& table, const Parameter& parameter, size_t number) {
        const std::string name = parameter.name.empty() ? fmt::format("argument {}", number) : parameter.name;
        if (const Node* given = table.find("name"); given && given->string() != parameter.name) {
            given->refuse(
                fmt::format("argument {} of the kernel is '{}', not '{}'", number, parameter.name, given->string()));
        }
        const Destination destination{add_bytes(name, Role::Parameter, std::vector<std::byte>(parameter.bytes)), 0,
                                      name};
        if (parameter.kind == Parameter::Kind::Pointer) return put_pointer(table, parameter, destination);
        const Node* value = table.find("value");
        if (!value) table.refuse(fmt::format("'{}' has type {}, so it needs a 'value'", name, parameter.type));
        put(*value, parameter, destination);
    }

private:
    struct Destination {
        size_t region;
        uint64_t offset;
        std::string name;
    };

    size_t add_bytes(const std::string& name, Role role, std::vector<std::byte> bytes) {
        Region& region = plan_.regions.emplace_back();
        region.name = name;
        region.role = role;
        region.bytes = bytes.size();
        region.start.bytes = std::move(bytes);
        return plan_.regions.size() - 1;
    }

    // `value` is a copy, so that messages about it can have the parameter's name.
    void put(Node value, const Parameter& parameter, const Destination& destination) {
        value.key = destination.name;
        const auto bytes =
            std::span(plan_.regions[destination.region].start.bytes).subspan(destination.offset, parameter.bytes);
        switch (parameter.kind) {
            case Parameter::Kind::Pointer: return put_pointer(value, parameter, destination);
            case Parameter::Kind::Struct: return put_struct(value, parameter, destination);
            case Parameter::Kind::Array: return put_array(value, parameter, destination);
            case Parameter::Kind::Bool:
                if (value.kind != Kind::Bool) value.refuse_as_not("true or false");
                bytes[0] = static_cast<std::byte>(value.whole);
                return;
            case Parameter::Kind::Number:
                if (parameter.number != isa::Type::None) return put_number(value, parameter.number, bytes, 0);
                if (!parameter.type.ends_with("double") || bytes.size() != sizeof(double)) {
                    value.refuse(
                        fmt::format("'{}' has type {}, which only C++ can pass", destination.name, parameter.type));
                }
                const double number = value.number();
                std::memcpy(bytes.data(), &number, sizeof number);
        }
    }

    void put_struct(const Node& table, const Parameter& type, const Destination& destination) {
        std::vector<std::string> names;
        names.reserve(type.members.size());
        for (const Parameter& member : type.members) names.push_back(member.name);
        if (table.kind != Kind::Table) table.refuse_as_not(fmt::format("a table of {}", fmt::join(names, ", ")));
        table.allow_keys(names);
        for (const Parameter& member : type.members) {
            const Node* value = table.find(member.name);
            if (!value)
                table.refuse(
                    fmt::format("'{}' lacks its member '{}' ({})", destination.name, member.name, member.type));
            put(*value, member,
                {destination.region, destination.offset + member.offset, destination.name + "." + member.name});
        }
    }

    // As in C, the elements after the list's are zero.
    void put_array(const Node& list, const Parameter& type, const Destination& destination) {
        const Parameter& element = type.members.at(0);
        const uint64_t count = type.bytes / std::max<uint64_t>(element.bytes, 1);
        if (list.list().size() > count) list.refuse_as_not(fmt::format("a list of at most {}", count));
        for (size_t at = 0; at < list.items.size(); ++at) {
            put(list.items[at], element,
                {destination.region, destination.offset + at * element.bytes,
                 fmt::format("{}[{}]", destination.name, at)});
        }
    }

    void put_pointer(const Node& table, const Parameter& pointer, const Destination& destination) {
        check_argument_keys(table);
        const Node* value = table.find("value");
        if (value && value->kind == Kind::Integer && value->whole == 0) return;  // null
        if (value && value->kind == Kind::Address) {
            plan_.links.push_back(
                {destination.region, destination.offset, static_cast<uint64_t>(value->whole), value->offset});
            return;
        }

        const size_t target = plan_.regions.size();
        if (value) {
            if (pointer.members.empty()) {
                value->refuse(
                    fmt::format("'{}' has type {}, so it needs a buffer, such as 'input' or 'expect', or else "
                                "'fields', or value = 0 for null",
                                destination.name, pointer.type));
            }
            require_room(table, pointer.members[0].bytes, room_);
            add_bytes(destination.name, Role::Written, std::vector<std::byte>(pointer.members[0].bytes));
        } else if (const Node* fields = table.find("fields")) {
            add_bytes(destination.name, Role::Written, pack_fields(*fields));
        } else {
            plan_.regions.push_back(load_buffer(table, pointer.number, room_));
            plan_.regions.back().name = destination.name;
        }
        require_room(table, plan_.regions[target].bytes, room_);
        room_ -= plan_.regions[target].bytes;
        plan_.links.push_back({destination.region, destination.offset, target});
        if (value) put(*value, pointer.members[0], {target, 0, destination.name});
    }

    Plan& plan_;
    uint64_t room_;
};

}  // namespace

Plan plan_launch(const Case& launch, const binary::KernelBinary& binary, uint64_t gm_bytes) {
    const KernelInfo& kernel = choose_kernel(launch, binary.kernels);
    const size_t count = kernel.parameters.size();
    if (launch.arguments.size() != count) {
        const Node& last = launch.arguments.empty() ? launch.kernel : launch.arguments.back();
        (launch.arguments.size() > count ? launch.arguments[count] : last)
            .refuse(fmt::format("the case has {} [[arg]], and the kernel takes {}: {}", launch.arguments.size(), count,
                                binary::signature_of(kernel)));
    }
    return bind_arguments(kernel, launch.arguments, {}, gm_bytes);
}

Plan bind_arguments(const KernelInfo& kernel, const std::vector<Node>& arguments, std::vector<Region> regions,
                    uint64_t room) {
    Plan plan{kernel.launcher, std::move(regions), {}};
    Binder binder(plan, room);
    for (size_t at = 0; at < arguments.size(); ++at)
        binder.add_argument(arguments[at], kernel.parameters.at(at), at + 1);
    return plan;
}

std::vector<std::byte> bytes_of(const Node& value, const Parameter& parameter) {
    Node table;
    table.items.push_back(value);
    table.items[0].key = "value";
    Plan plan;
    Binder(plan, 0).add_argument(table, parameter, 1);
    return std::move(plan.regions[0].start.bytes);
}

}  // namespace davsim::cases
