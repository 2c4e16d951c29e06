#include "tools/worker/operators.h"

#include "tools/binary/manifest.h"
#include "tools/case/operator_keys.h"
#include "tools/operator/operator.h"
#include "tools/run/run.h"
#include "tools/worker/session.h"
#include "tools/worker/values.h"

namespace davsim::worker {
namespace {

namespace fs = std::filesystem;

operators::Operator operator_in(const fs::path& installation, const Request& request) {
    std::vector<fs::path> trees;
    for (size_t at = 1; at <= request.header.at("trees").get<size_t>(); ++at) trees.emplace_back(request.text(at));
    return {installation, request.text(0), trees, request.header.at("name")};
}

operators::Tensor tensor_in(const Json& given, const Request& request) {
    operators::Tensor tensor;
    tensor.type = given.value("type", "");
    tensor.format = given.value("format", "");
    tensor.origin_format = given.value("origin_format", "");
    if (given.contains("shape")) tensor.shape = given["shape"].get<data::Shape>();
    if (given.contains("origin_shape")) tensor.origin_shape = given["origin_shape"].get<data::Shape>();
    if (given.contains("values")) tensor.values = request.parts.at(given["values"]);
    return tensor;
}

std::vector<std::vector<operators::Tensor>> ports_in(const Request& request, const char* side) {
    std::vector<std::vector<operators::Tensor>> ports;
    for (const Json& port : request.header.at(side)) {
        ports.emplace_back();
        for (const Json& tensor : port) ports.back().push_back(tensor_in(tensor, request));
    }
    return ports;
}

operators::Call call_in(const Request& request) {
    const std::string origin = "davsim.operator";
    operators::Call call;
    call.origin = node_of(0, origin);
    call.inputs = ports_in(request, "inputs");
    call.outputs = ports_in(request, "outputs");
    const cases::Node choices = node_of(request.header.at("choices"), origin);
    const cases::OperatorKeys keys = cases::read_operator_keys(choices);
    call.attributes = keys.attributes;
    call.tiling = keys.tiling;
    call.key = keys.key;
    if (const cases::Node* blocks = choices.find("blocks")) call.blocks = blocks->integer(1);
    request.header.at("flags").get_to(call.flags);
    return call;
}

Json json_of(const operators::Place& place) { return {place.is_output ? 1 : 0, place.port, place.index}; }

Json json_of(const operators::Output& output) {
    return {{"type", output.tensor.type},
            {"shape", output.tensor.shape.value_or(data::Shape())},
            {"input", output.input ? Json(*output.input) : Json()},
            {"initial", output.initial}};
}

Json json_of(const operators::Parameter& parameter) {
    using Kind = operators::Parameter::Kind;
    Json json = {{"name", parameter.name}};
    if (parameter.kind == Kind::Tensor) json["tensor"] = json_of(parameter.tensor);
    if (parameter.kind == Kind::Workspace) json["size"] = parameter.size;
    if (parameter.kind == Kind::Bytes) json["addresses"] = Json::array();
    for (const auto& [offset, place] : parameter.addresses) json["addresses"].push_back({offset, json_of(place)});
    return json;
}

operators::Launch launch_of(const operators::Operator& built, const Request& request, const run::Options& options) try {
    return built.prepare(call_in(request), {options.config, options.overrides});
} catch (const operators::CompileError&) {
    throw;
} catch (const BadInput& error) {
    throw BadArgument(error.what());
}

}  // namespace

void define_operator(const fs::path& installation, const Request& request, const Channel& channel) {
    channel.reply(operator_in(installation, request).definition().whole);
}

void prepare_operator(const fs::path& installation, const Request& request, const Channel& channel) {
    const run::Options options = options_of(request.header.at("chip"));
    run::checked_config(installation, options);  // so that a bad one is not blamed on the call
    const operators::Launch launch = launch_of(operator_in(installation, request), request, options);

    Json answer = Json::object();
    Bytes contents;
    if (launch.blocks > 0) {
        answer = Json::parse(binary::json_of(binary::read_kernel_binary(launch.binary.path)));
        contents = bytes_in(launch.binary.path);
    }
    answer["blocks"] = launch.blocks;
    if (launch.choice.ub_bytes > 0) answer["ub_bytes"] = launch.choice.ub_bytes;
    answer["choice"] = Json::parse(operators::json_of(launch.choice));
    answer["outputs"] = answer["parameters"] = Json::array();
    for (const std::vector<operators::Output>& port : launch.outputs) {
        Json& outputs = answer["outputs"].emplace_back(Json::array());
        for (const operators::Output& output : port) outputs.push_back(json_of(output));
    }
    std::vector<std::span<const std::byte>> parts = {contents};
    for (const operators::Parameter& parameter : launch.parameters) {
        answer["parameters"].push_back(json_of(parameter));
        parts.emplace_back(parameter.bytes);
    }
    channel.reply(answer, parts);
}

}  // namespace davsim::worker
