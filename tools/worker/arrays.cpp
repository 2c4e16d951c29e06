#include "tools/worker/arrays.h"

#include <cstring>

#include "isa/formats/types.h"
#include "tools/case/buffer.h"
#include "tools/case/numbers.h"
#include "tools/run/verdict.h"
#include "tools/worker/values.h"

namespace davsim::worker {
namespace {

cases::Node member_of(const Request& request, const char* key) {
    return node_of(request.header.at(key), request.header.at("origin"), key);
}

isa::Type type_in(const Request& request) {
    const cases::Node name = member_of(request, "type");
    return cases::type_at(name, name.string());
}

}  // namespace

void describe_type(const Request& request, const Channel& channel) {
    const isa::Type type = type_in(request);
    channel.reply({{"name", data::name_of(type)}, {"bits", isa::bits_of(type)}});
}

void encode(const Request& request, const Channel& channel) {
    const isa::Type type = type_in(request);
    const bool is_strict = request.header.at("strict");
    const Bytes& values = request.parts.at(0);
    const uint64_t count = values.size() / sizeof(double);
    Bytes codes(data::bytes_of(type, {count}));
    cases::Node value = node_of({{"real", "0"}}, request.header.at("origin"), "expected");
    for (uint64_t at = 0; at < count; ++at) {
        std::memcpy(&value.real, &values[at * sizeof(double)], sizeof(double));
        is_strict ? cases::put_number(value, type, codes, at) : data::set_value(type, codes, at, value.real);
    }
    channel.reply(Json::object(), {codes});
}

void decode(const Request& request, const Channel& channel) {
    const isa::Type type = type_in(request);
    std::vector<float> values(request.header.at("count").get<size_t>());
    for (size_t at = 0; at < values.size(); ++at)
        values[at] = static_cast<float>(data::value_at(type, request.parts.at(0), at));
    channel.reply(Json::object(), {std::as_bytes(std::span(values))});
}

void compare(Request& request, const Channel& channel) {
    const cases::Node limits = member_of(request, "tolerance");
    std::optional<data::Allowance> allowance;
    if (const cases::Node* mismatches = limits.find("mismatches")) allowance = cases::read_allowance(*mismatches);
    const data::Tensor expected{type_in(request), request.header.at("shape").get<data::Shape>(),
                                std::move(request.parts.at(1))};
    const auto compared =
        run::ComparedArgument::of("", request.parts.at(0), expected, cases::read_tolerance(limits), allowance);
    channel.reply({{"passes", compared.passes()}, {"text", compared.describe()}});
}

}  // namespace davsim::worker
