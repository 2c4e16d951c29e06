// Builds an operator's host code into a shared library, with what it needs of the further trees.
#pragma once

#include "tools/cache/compiler.h"

namespace davsim::operators {

struct HostLibrary {
    cache::File file;
    // The compiler's messages about further sources that looked needed. They matter only if a symbol is then missed.
    std::string setbacks;
};

// `folder` and `trees` are canonical. Throws CompileError.
HostLibrary build_host_library(const std::filesystem::path& installation, const std::filesystem::path& folder,
                               const std::vector<std::filesystem::path>& trees);

// For a compilation that failed: `what`, the compiler's messages, and how to supply a missing header.
std::string describe_failure(std::string_view what, const cache::Compiled& failure,
                             const std::vector<std::filesystem::path>& trees);

}  // namespace davsim::operators
