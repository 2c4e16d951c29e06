// Compiles the source of a case, and keeps the binary for later runs.
#pragma once

#include "tools/case/case.h"

namespace davsim::run {

// The absolute path of the case's kernel binary. Throws if its source does not compile.
std::filesystem::path kernel_binary_of(const std::filesystem::path& installation, const cases::Case& launch);

}  // namespace davsim::run
