// What each source of a project is, as far as its build and the command line say.
#pragma once

#include <filesystem>
#include <map>

#include "tools/cc/flags.h"

namespace davsim::cc {

// Of a source that is built in several ways, the last of these counts.
enum class SourceRole {
    Foreign,  // another compiler builds it
    Host,     // plain C++, which this compiler builds
    CubeKernel,
    VectorKernel,  // or a mixed one, whose first pass is the vector core's
};

constexpr SourceRole kernel_role(Core core) {
    return core == Core::Cube ? SourceRole::CubeKernel : SourceRole::VectorKernel;
}

// By paths relative to the current folder.
using SourceRoles = std::map<std::filesystem::path, SourceRole>;

// Reads the compile_commands.json that clangd will find from the current folder. The sources in `flags` win over it.
SourceRoles find_source_roles(const Flags& flags);

}  // namespace davsim::cc
