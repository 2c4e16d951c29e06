// Runs clang-tidy on a kernel source, which it could not parse by itself.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

#include "tools/cc/flags.h"

namespace davsim::cc {

// `job` is the source's -cc1 command line. True if clang-tidy is content.
bool tidy_kernel_source(const std::string& source, llvm::ArrayRef<const char*> job, const Flags& flags);

}  // namespace davsim::cc
