// The folder of compiled kernels and host code, which runs share and keep within a size.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace davsim::cache {

// How the files of the cache end. Each starts with a hash.
inline constexpr const char* kBinarySuffix = ".so";
inline constexpr const char* kObjectSuffix = ".o";
inline constexpr const char* kPrecompiledSuffix = ".pch";
inline constexpr const char* kSourceSuffix = ".cpp";
inline constexpr const char* kPreambleSuffix = ".preamble";
inline constexpr const char* kNoteSuffix = ".note";
inline constexpr const char* kOnceMark = ".once";    // before the suffix of an output that no later run may take
inline constexpr const char* kLockSuffix = ".lock";  // stands for the three below
inline constexpr const char* kListSuffix = ".inputs";
inline constexpr const char* kDraftSuffix = ".draft";
inline constexpr const char* kDraftListSuffix = ".draft.inputs";

// Whether it is named as an output or a source of the cache is, so that its name says what it holds.
bool is_final(const std::filesystem::path& file);

// A file of the cache that nobody removes while this lasts. Children inherit it.
class CacheLock {
public:
    // Waits for it, and creates the file if need be. Throws if the cache cannot be written.
    static CacheLock exclusive(const std::filesystem::path& file);
    // Empty if there is no such file.
    static std::optional<CacheLock> shared(const std::filesystem::path& file);
    // Empty if it is in use.
    static std::optional<CacheLock> if_free(const std::filesystem::path& file);

    CacheLock(CacheLock&& other) noexcept;
    CacheLock& operator=(CacheLock&& other) noexcept;
    ~CacheLock();

private:
    explicit CacheLock(int descriptor) : descriptor_(descriptor) {}
    static std::optional<CacheLock> take(const std::filesystem::path& file, int flags, int operation);

    int descriptor_;
};

struct CacheFolder {
    // Throws if the variables name no folder, or no size.
    static CacheFolder from_environment();
    // Likewise, but empty if they name no folder. `folder` wins over them, unless it is empty.
    static std::optional<CacheFolder> if_named(const std::filesystem::path& folder = {});

    // Preambles are large and soon made again, so they must not crowd out the binaries.
    uint64_t most_preamble_bytes() const { return most_bytes / 2; }

    // Removes what has gone unused longest until the preambles fit, and then the whole. It leaves what is in use, and
    // what is not davsim's.
    void trim() const;

    std::filesystem::path path;
    uint64_t most_bytes;
};

}  // namespace davsim::cache
