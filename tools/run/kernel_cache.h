// Compiles the source of a case, and keeps the binary for later runs.
#pragma once

#include "tools/case/case.h"
#include "tools/run/cache_folder.h"

namespace davsim::run {

struct KernelFile {
    std::filesystem::path path;     // absolute
    std::optional<CacheLock> lock;  // keeps it in the cache
};

// Throws if the case's source does not compile.
KernelFile kernel_binary_of(const std::filesystem::path& installation, const cases::Case& launch);

}  // namespace davsim::run
