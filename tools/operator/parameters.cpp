#include "tools/operator/parameters.h"

#include <algorithm>

namespace davsim::operators {
namespace {

// The entry gets what follows, so a workspace is never smaller.
constexpr uint64_t kSystemWorkspaceBytes = 16 << 20;
// For each output: its rank, and up to eight extents.
constexpr uint64_t kReportedShapeBytes = 9 * sizeof(uint64_t);

struct Member {
    Place place;
    data::Shape shape;
};

// In 64-bit words: the offset of the addresses, each tensor's rank and extents, and the addresses.
Parameter list_of(const Port& port, const std::vector<Member>& members) {
    std::vector<uint64_t> words(1);
    for (const Member& member : members) {
        const data::Shape shape = member.shape.empty() ? data::Shape{1} : member.shape;
        words.push_back(shape.size() | uint64_t{members.size()} << 32);
        words.insert(words.end(), shape.begin(), shape.end());
    }
    words[0] = words.size() * sizeof(uint64_t);
    Parameter list{port.name, Parameter::Kind::Bytes};
    for (const Member& member : members) {
        list.addresses.emplace_back(words.size() * sizeof(uint64_t), member.place);
        words.push_back(0);
    }
    const std::span bytes = std::as_bytes(std::span(words));
    list.bytes.assign(bytes.begin(), bytes.end());
    return list;
}

Parameter parameter_of(const Port& port, const std::vector<Member>& members) {
    if (port.presence == Port::Presence::Dynamic) return list_of(port, members);
    if (members.empty()) return {port.name};
    return {port.name, Parameter::Kind::Tensor, members.front().place};
}

}  // namespace

std::vector<Parameter> parameters_of(const Definition& definition, const Call& call, const Launch& launch,
                                     std::vector<std::byte> tiling) {
    std::vector<Parameter> parameters;
    for (size_t port = 0; port < definition.inputs.size(); ++port) {
        std::vector<Member> members;
        for (const Tensor& input : call.inputs[port]) members.push_back({{false, port, members.size()}, *input.shape});
        parameters.push_back(parameter_of(definition.inputs[port], members));
    }
    for (size_t port = 0; port < definition.outputs.size(); ++port) {
        std::vector<Member> members;
        for (const Output& output : launch.outputs[port])
            members.push_back({{!output.input, output.input.value_or(port), members.size()}, *output.tensor.shape});
        parameters.push_back(parameter_of(definition.outputs[port], members));
    }
    const auto add_workspace = [&](const char* name, uint64_t bytes) {
        parameters.push_back({name, Parameter::Kind::Workspace});
        parameters.back().size = bytes;
    };
    const uint64_t reported = std::ranges::count(definition.outputs, true, &Port::shape_depends_on_compute);
    if (reported > 0) add_workspace("shapes", reported * kReportedShapeBytes);
    add_workspace("workspace", std::max(launch.choice.workspace, kSystemWorkspaceBytes));
    parameters.push_back({"tiling", Parameter::Kind::Bytes, {}, std::move(tiling)});
    return parameters;
}

}  // namespace davsim::operators
