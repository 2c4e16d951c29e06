#include "tools/cc/source_roles.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace davsim::cc {
namespace {

namespace fs = std::filesystem;

std::vector<clang::tooling::CompileCommand> read_compile_commands() {
    for (const char* file : {"compile_commands.json", "build/compile_commands.json"}) {
        if (!fs::exists(file)) continue;
        std::string problem;
        const auto database = clang::tooling::JSONCompilationDatabase::loadFromFile(
            file, problem, clang::tooling::JSONCommandLineSyntax::Gnu);
        if (!database) throw UsageError(fmt::format("{}: cannot read it: {}", file, problem));
        return database->getAllCompileCommands();
    }
    return {};
}

SourceRole role_in(const std::vector<std::string>& command, const Flags& defaults) {
    if (command.empty()) return SourceRole::Foreign;
    const fs::path compiler = fs::path(command.front()).filename();
    const bool has_own_name = compiler == "davsim" || compiler == "davsim-cc";
    const bool is_ours = has_own_name || compiler == "bisheng" || compiler == "ccec";
    try {
        const Flags flags = read_flags({command.begin() + 1, command.end()}, !has_own_name);
        if (flags.kernel_sources.empty()) return is_ours ? SourceRole::Host : SourceRole::Foreign;
        return kernel_role((flags.device.default_type ? flags : defaults).device.first_core());
    } catch (const UsageError&) {
        return SourceRole::Foreign;  // as for another chip
    }
}

}  // namespace

SourceRoles find_source_roles(const Flags& flags) {
    SourceRoles roles;
    for (const clang::tooling::CompileCommand& command : read_compile_commands()) {
        SourceRole& role = roles[fs::relative(fs::path(command.Directory) / command.Filename)];
        role = std::max(role, role_in(command.CommandLine, flags));
    }
    for (const std::string& source : flags.inputs) {
        if (!fs::is_regular_file(source)) {
            throw UsageError(fmt::format("'{}' is not a source; run `davsim editor` in the folder to set up", source));
        }
        roles[fs::relative(source)] =
            flags.kernel_sources.contains(source) ? kernel_role(flags.device.first_core()) : SourceRole::Host;
    }
    std::erase_if(roles, [](const auto& entry) { return entry.first.native().starts_with("../"); });
    return roles;
}

}  // namespace davsim::cc
