#include "tools/run/kernel_cache.h"

#include <fmt/core.h>

#include "tools/support/memory_advice.h"

namespace davsim::run {
namespace {

namespace fs = std::filesystem;

KernelFile compile_source(const fs::path& installation, const cases::Case& launch) {
    cache::Compilation compilation{{"-shared", "-fPIC", "-O2"}};
    compilation.arguments.insert(compilation.arguments.end(), launch.flags.begin(), launch.flags.end());
    compilation.arguments.push_back(fs::canonical(launch.kernel.path()));
    compilation.folder = fs::absolute(*launch.kernel.file).parent_path();
    compilation.may_have_relative_paths = !launch.flags.empty();
    cache::Compiled compiled = cache::Compiler(installation).compile_aloud(compilation);
    if (compiled.was_killed) {
        launch.kernel.refuse(fmt::format("the compiler was killed by signal 9; {}, so give it more or run fewer jobs",
                                         support::kWhyKilled));
    }
    if (!compiled.file) launch.kernel.refuse(fmt::format("'{}' does not compile", launch.kernel.string()));
    return std::move(*compiled.file);
}

}  // namespace

KernelFile kernel_binary_of(const fs::path& installation, const cases::Case& launch) {
    const fs::path file = launch.kernel.path();
    std::error_code error;
    if (!fs::is_regular_file(file, error)) {
        launch.kernel.refuse(fmt::format("cannot read the kernel '{}': {}", file.string(),
                                         error ? error.message() : "it is no regular file"));
    }
    return launch.has_source() ? compile_source(installation, launch) : KernelFile{fs::absolute(file), std::nullopt};
}

}  // namespace davsim::run
