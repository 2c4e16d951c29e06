// Compiles the source of a case, and keeps the binary for later runs.
#pragma once

#include "tools/cache/compiler.h"
#include "tools/case/case.h"

namespace davsim::run {

using KernelFile = cache::File;

// Throws if the case's source does not compile.
KernelFile kernel_binary_of(const std::filesystem::path& installation, const cases::Case& launch);

}  // namespace davsim::run
