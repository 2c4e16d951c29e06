#include "tools/info/info.h"

#include <fmt/core.h>

#include "tools/binary/manifest.h"
#include "tools/operator/operator.h"
#include "tools/support/bad_input.h"
#include "tools/support/command_line.h"
#include "tools/support/text.h"

namespace davsim::info {
namespace {

using binary::KernelInfo;
using binary::Parameter;

constexpr const char* kUsage = R"(Usage: davsim info [--json] FILE
       davsim info [--json] [--sources TREE] [--entry NAME] FOLDER

Lists the kernels of a kernel binary, with their cores and arguments. It runs none of the file's code.
For an operator's folder, it builds and runs the host code, and lists inputs, outputs, attributes and types.

)";

constexpr const char* kExamples = R"(
Examples:
  davsim cc -shared add.asc -o add.so
  davsim info add.so
  davsim info --json add.so | jq -r '.kernels[].name'
  davsim info --sources opbase ops-nn/quant/dynamic_mx_quant
)";

using support::counted;

std::string cores_of(const KernelInfo& kernel) {
    if (kernel.most_threads > 0) return "up to " + counted(kernel.most_threads, "thread") + " on 1 vector core";
    if (kernel.cubes == 0) return counted(kernel.vectors, "vector core");
    if (kernel.vectors == 0) return counted(kernel.cubes, "cube core");
    return counted(kernel.cubes, "cube core") + " and " + counted(kernel.vectors, "vector core");
}

// The members of a struct, of what a pointer points at, or of an array's elements.
void print_members(const Parameter& parameter, size_t indent) {
    for (const Parameter& member : parameter.members) {
        const bool is_field = parameter.kind == Parameter::Kind::Struct;
        if (is_field) fmt::print("{:{}}{} {}, at byte {}\n", "", indent, member.type, member.name, member.offset);
        print_members(member, is_field ? indent + 2 : indent);
    }
}

void print_kernel(const KernelInfo& kernel) {
    fmt::print("\n{}\n  each block: {}\n  source: {}:{}\n", signature_of(kernel), cores_of(kernel), kernel.file,
               kernel.line);
    if (kernel.static_ub_bytes > 0) fmt::print("  static UB: {}\n", counted(kernel.static_ub_bytes, "byte"));
    for (const Parameter& parameter : kernel.parameters) {
        if (parameter.members.empty()) continue;
        const Parameter& value = parameter.kind == Parameter::Kind::Pointer ? parameter.members.front() : parameter;
        const std::string name = parameter.name.empty() ? parameter.type : parameter.name;
        fmt::print("  {}: {} of {}\n", name, value.type, counted(value.bytes, "byte"));
        print_members(value, 4);
    }
}

}  // namespace

int info(const std::filesystem::path& installation, const std::vector<std::string>& arguments) {
    auto described = support::no_options();
    described.add_options()("json", "print JSON, which also has each kernel's launcher")(
        "sources", support::repeated_value("TREE"), "a further source tree of an operator; may be repeated")(
        "entry", support::text_value("NAME"), "the operator, if the folder defines several");
    const auto line = support::parse_command_line({"info", kUsage, kExamples}, described, arguments);
    if (!line) return 0;
    const std::vector<std::string>& files = line->operands;
    if (files.size() != 1) throw BadInput("info takes one file or folder; see `davsim info --help`");

    if (std::error_code absent; std::filesystem::is_directory(files.front(), absent)) {
        const std::vector<std::string> trees = line->texts("sources");
        const operators::Operator subject(installation, files.front(), {trees.begin(), trees.end()},
                                          line->text("entry").value_or(""));
        fmt::print("{}", line->has("json") ? json_of(subject.definition()) + '\n' : describe(subject.definition()));
        return 0;
    }
    if (line->has("sources") || line->has("entry")) throw BadInput("--sources and --entry need an operator's folder");
    const binary::KernelBinary binary = binary::read_kernel_binary(files.front());
    if (line->has("json")) {
        fmt::print("{}\n", json_of(binary));
        return 0;
    }
    fmt::print("{}: {}, format version {}\n", files.front(), counted(binary.kernels.size(), "kernel"),
               binary.format_version);
    for (const KernelInfo& kernel : binary.kernels) print_kernel(kernel);
    return 0;
}

}  // namespace davsim::info
