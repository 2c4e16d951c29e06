// `davsim cc` behind the cache: it runs only if the command, or what the command looked at last time, has changed.
#pragma once

#include <string>
#include <vector>

#include "tools/cache/cache_folder.h"
#include "tools/cache/fingerprints.h"

namespace davsim::cache {

struct File {
    std::filesystem::path path;     // absolute
    std::optional<CacheLock> lock;  // keeps it in the cache
};

struct Compilation {
    std::vector<std::string> arguments;  // all but the output
    const char* suffix = kBinarySuffix;
    std::filesystem::path folder = "/";  // where it runs
    bool may_have_relative_paths = false;
};

struct Compiled {
    std::optional<File> file;  // empty if it failed
    std::string messages;
    bool was_killed = false;
};

// It notices no change that comes after it has first looked at a file, so keep one for one build.
class Compiler {
public:
    explicit Compiler(const std::filesystem::path& installation);

    // The compiler's messages go to standard error.
    Compiled compile_aloud(const Compilation& compilation);
    // Several at a time. No two may be the same.
    std::vector<Compiled> compile(const std::vector<Compilation>& compilations);

    // Puts a generated source into the cache.
    File keep(std::string_view text) const;
    // What an earlier run left under this topic, or else nothing.
    std::string recall(std::string_view topic) const;
    void remember(std::string_view topic, std::string_view text) const;

private:
    class Recipe;

    std::filesystem::path program_;
    CacheFolder cache_ = CacheFolder::from_environment();
    std::string identity_;  // of the compiler, and of the variables that steer it
    Fingerprints fingerprints_;
};

}  // namespace davsim::cache
