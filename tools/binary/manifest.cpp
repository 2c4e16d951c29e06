#include "tools/binary/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "tools/support/bad_input.h"

namespace davsim::binary {
namespace {

using nlohmann::json;

// In the order of Parameter::Kind and of isa::Type. Stored binaries hold these, so they are not the names in messages.
constexpr std::array<std::string_view, 5> kKinds = {"pointer", "number", "bool", "struct", "array"};
constexpr std::array<std::string_view, 18> kNumbers = {"",     "u8",   "s8",   "u16",  "s16",  "u32",
                                                       "s32",  "u64",  "s64",  "f16",  "bf16", "f32",
                                                       "e4m3", "e5m2", "e8m0", "hif8", "e2m1", "e1m2"};
constexpr int kDeepestNesting = 256;

json to_records(const std::vector<Parameter>& parameters) {
    json records = json::array();
    for (const Parameter& parameter : parameters) {
        json record;
        record["name"] = parameter.name;
        record["type"] = parameter.type;
        record["kind"] = kKinds.at(static_cast<size_t>(parameter.kind));
        record["offset"] = parameter.offset;
        record["bytes"] = parameter.bytes;
        if (parameter.number != isa::Type::None) record["number"] = kNumbers.at(static_cast<size_t>(parameter.number));
        if (!parameter.members.empty()) record["members"] = to_records(parameter.members);
        records.push_back(std::move(record));
    }
    return records;
}

[[noreturn]] void damaged(std::string_view how) {
    throw BadInput(fmt::format("its list of kernels is damaged: {}", how));
}

uint32_t count_in(const json& record, const char* key) {
    const json& value = record.at(key);
    if (!value.is_number_unsigned() || value.get<uint64_t>() > std::numeric_limits<uint32_t>::max())
        damaged(fmt::format("'{}' is not a count", key));
    return value.get<uint32_t>();
}

uint64_t size_in(const json& record, const char* key) {
    if (!record.at(key).is_number_unsigned()) damaged(fmt::format("'{}' is not a size", key));
    return record.at(key).get<uint64_t>();
}

template <typename Enum>
Enum named(const auto& names, const std::string& name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) damaged("a parameter has an unknown type");
    return static_cast<Enum>(found - names.begin());
}

// Callers write values at these offsets.
void check_layout(const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::Pointer) {
        if (parameter.bytes != sizeof(void*)) damaged("a pointer has the wrong size");
        return;
    }
    if (parameter.kind == Parameter::Kind::Array && parameter.members.size() != 1)
        damaged("an array has no element type");
    if (parameter.kind == Parameter::Kind::Array && parameter.bytes == 0) return;
    for (const Parameter& member : parameter.members) {
        if (member.offset > parameter.bytes || member.bytes > parameter.bytes - member.offset)
            damaged("a member lies outside its struct");
    }
}

std::vector<Parameter> to_parameters(const json& records, int depth) {
    if (!records.is_array()) damaged("parameters are not in a list");
    if (depth > kDeepestNesting) damaged("structs nest too deeply");
    std::vector<Parameter> parameters;
    for (const json& record : records) {
        Parameter& parameter = parameters.emplace_back();
        record.at("name").get_to(parameter.name);
        record.at("type").get_to(parameter.type);
        parameter.kind = named<Parameter::Kind>(kKinds, record.at("kind").get<std::string>());
        parameter.number = named<isa::Type>(kNumbers, record.value("number", ""));
        parameter.offset = size_in(record, "offset");
        parameter.bytes = size_in(record, "bytes");
        if (record.contains("members")) parameter.members = to_parameters(record.at("members"), depth + 1);
        check_layout(parameter);
    }
    return parameters;
}

KernelInfo to_kernel(const json& record) {
    KernelInfo kernel;
    record.at("name").get_to(kernel.name);
    kernel.cubes = count_in(record, "cubes");
    kernel.vectors = count_in(record, "vectors");
    kernel.parameters = to_parameters(record.at("parameters"), 0);
    record.at("launcher").get_to(kernel.launcher);
    record.at("file").get_to(kernel.file);
    kernel.line = count_in(record, "line");
    if (record.contains("most_threads")) kernel.most_threads = count_in(record, "most_threads");
    if (record.contains("static_ub_bytes")) kernel.static_ub_bytes = count_in(record, "static_ub_bytes");
    return kernel;
}

uint32_t version_of(const json& record) {
    const uint32_t version = count_in(record, "version");
    if (version == 0) damaged("there is no format version 0");
    if (version > kFormatVersion) {
        throw BadInput(
            fmt::format("a newer davsim made it, in format version {}, and this one reads up to version {}; "
                        "compile it again or upgrade davsim",
                        version, kFormatVersion));
    }
    return version;
}

}  // namespace

std::string record_of(const KernelInfo& kernel) {
    json record;
    record["version"] = kFormatVersion;
    record["name"] = kernel.name;
    record["cubes"] = kernel.cubes;
    record["vectors"] = kernel.vectors;
    record["parameters"] = to_records(kernel.parameters);
    record["launcher"] = kernel.launcher;
    record["file"] = kernel.file;
    record["line"] = kernel.line;
    if (kernel.most_threads > 0) record["most_threads"] = kernel.most_threads;
    if (kernel.static_ub_bytes > 0) record["static_ub_bytes"] = kernel.static_ub_bytes;
    // A path need not be UTF-8.
    return record.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string json_of(const KernelBinary& binary) {
    json whole;
    whole["format_version"] = binary.format_version;
    for (const KernelInfo& kernel : binary.kernels) {
        whole["kernels"].push_back(json::parse(record_of(kernel)));
        whole["kernels"].back().erase("version");
    }
    return whole.dump(2);
}

KernelBinary parse_manifest(std::string_view text) try {
    KernelBinary binary;
    std::set<std::string> launchers;
    // The linker may pad between records with more zero bytes.
    for (size_t start = 0; (start = text.find_first_not_of('\0', start)) != std::string_view::npos;) {
        const std::string_view one = text.substr(start, text.find('\0', start) - start);
        start += one.size();
        const json record = json::parse(one, nullptr, /*allow_exceptions=*/false);
        if (!record.is_object()) damaged("a record is not a JSON object");
        binary.format_version = std::max(binary.format_version, version_of(record));
        KernelInfo kernel = to_kernel(record);
        if (launchers.insert(kernel.launcher).second) binary.kernels.push_back(std::move(kernel));
    }
    return binary;
} catch (const json::exception& error) {
    damaged(error.what());
}

}  // namespace davsim::binary
