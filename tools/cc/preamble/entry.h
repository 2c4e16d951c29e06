// The place in davsim's cache for the preamble of one parse of one source.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <optional>

#include "tools/cache/cache_folder.h"
#include "tools/cc/preamble/preamble.h"

namespace clang {
class CompilerInstance;
}

namespace davsim::cc {

struct StoredPreamble {
    Preamble preamble;
    llvm::StringRef precompiled;  // within `file`
    std::unique_ptr<llvm::MemoryBuffer> file;
};

class PreambleEntry {
public:
    // `arguments` are the -cc1 flags of `compiler`, and words for whatever else steers its action. An empty `folder` is
    // the environment's. Nothing if the user wants no preambles, there is no cache, or a flag asks about what a
    // preamble leaves out.
    static std::optional<PreambleEntry> of(clang::CompilerInstance& compiler, llvm::ArrayRef<std::string> arguments,
                                           const std::filesystem::path& folder);

    // Nothing if there is none, or it is damaged.
    std::optional<StoredPreamble> load() const;

    // Libraries smaller than this are not worth a preamble.
    uint64_t least_bytes() const { return least_bytes_; }
    // Whether the cache can be written, and would keep a preamble of that many bytes of libraries.
    bool has_room(uint64_t library_bytes) const;
    // Does nothing while another process stores this entry. Throws if the disk fails.
    void store(const Preamble& preamble, llvm::StringRef precompiled) const;

private:
    PreambleEntry(cache::CacheFolder cache, std::string key, uint64_t least_bytes)
        : cache_(std::move(cache)), key_(std::move(key)), least_bytes_(least_bytes) {}

    std::filesystem::path own(const char* suffix) const { return cache_.path / (key_ + suffix); }

    cache::CacheFolder cache_;
    std::string key_;
    uint64_t least_bytes_;
};

}  // namespace davsim::cc
