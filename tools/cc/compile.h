// Compiles one kernel source with Clang as a library: parse, lower the device code, generate.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/cc/flags.h"

namespace davsim::cc {

// The -cc1 flags that make a source a kernel source.
std::vector<std::string> kernel_flags();

// `job` is the -cc1 command line that Clang's driver made. These print their diagnostics.
bool compile_kernel_source(llvm::ArrayRef<const char*> job, const Flags& flags);

// Reads what a plain C or C++ source includes through watched_files().
bool note_includes(llvm::ArrayRef<const char*> job);

// The rewritten text of each file that the source reads and that is not plain C++ already.
std::optional<std::map<std::string, std::string>> rewritten_files(llvm::ArrayRef<const char*> job, Core core);

}  // namespace davsim::cc
