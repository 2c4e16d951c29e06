#include "tools/cache/cache_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "runtime/host/choices/text.h"
#include "tools/support/bad_input.h"

namespace davsim::cache {
namespace {

namespace fs = std::filesystem;

fs::path path_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value ? value : "";
}

std::optional<fs::path> cache_path() {
    if (const fs::path own = path_in("DAVSIM_CACHE"); !own.empty()) return fs::absolute(own);
    if (const fs::path all = path_in("XDG_CACHE_HOME"); all.is_absolute()) return all / "davsim";
    if (const fs::path home = path_in("HOME"); home.is_absolute()) return home / ".cache/davsim";
    return std::nullopt;
}

uint64_t cache_size() {
    const char* given = std::getenv("DAVSIM_CACHE_SIZE");
    const std::string_view text = host::trimmed(given && *given ? given : "1G");
    double count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    const std::string unit = boost::to_upper_copy(std::string(host::trimmed({end, text.end()})));
    for (const std::string prefix : {"K", "M", "G", "T"}) {
        count *= 1024;
        const bool has_unit = unit == prefix || unit == prefix + "B" || unit == prefix + "IB";
        if (has_unit && error == std::errc() && count >= 0 && count < 0x1p63) return static_cast<uint64_t>(count);
    }
    throw BadInput(fmt::format("DAVSIM_CACHE_SIZE is '{}'; expected a size with its unit, such as 500M or 2G", text));
}

constexpr size_t kHashLetters = 36;

// Empty for a name that starts with no hash.
std::string suffix_of(const fs::path& file) {
    const std::string name = file.filename();
    return name.find_first_not_of("0123456789abcdef-") == kHashLetters ? name.substr(kHashLetters) : "";
}

bool is_output_suffix(std::string_view suffix) {
    return suffix == kBinarySuffix || suffix == kObjectSuffix || suffix == kPrecompiledSuffix ||
           suffix == kSourceSuffix;
}

// The file whose lock stands for `file`. Empty for one that davsim did not write: the folder may hold others.
std::optional<fs::path> lock_of(const fs::path& file) {
    const std::string name = file.filename(), suffix = suffix_of(file);
    const size_t mark = suffix.starts_with(kOnceMark) ? std::strlen(kOnceMark) : 0;
    if (is_output_suffix(suffix.substr(mark)) || suffix == kNoteSuffix || suffix == kPreambleSuffix) return file;
    for (const char* known : {kLockSuffix, kListSuffix, kDraftSuffix, kDraftListSuffix}) {
        if (suffix == known) return file.parent_path() / (name.substr(0, kHashLetters) + kLockSuffix);
    }
    return std::nullopt;
}

// An output, or the files of a recipe.
struct CacheEntry {
    fs::path lock;
    std::vector<fs::path> files;
    uint64_t bytes = 0;
    std::pair<time_t, long> last_use{};
};

std::vector<CacheEntry> entries_in(const fs::path& folder) {
    constexpr uint64_t kLeastBytes = 4096;  // so that empty files cannot pile up
    std::map<fs::path, CacheEntry> by_lock;
    for (const fs::path& file : fs::directory_iterator(folder)) {
        const std::optional<fs::path> lock = lock_of(file);
        struct stat status{};
        if (!lock || lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
        CacheEntry& entry = by_lock[*lock];
        entry.lock = *lock;
        entry.bytes += std::max<uint64_t>(status.st_size, kLeastBytes);
        if (file == *lock) {
            entry.last_use = {status.st_atim.tv_sec, status.st_atim.tv_nsec};
        } else {
            entry.files.push_back(file);
        }
    }
    std::vector<CacheEntry> entries;
    entries.reserve(by_lock.size());
    for (auto& [lock, entry] : by_lock) entries.push_back(std::move(entry));
    return entries;
}

// Until those that count fit. `entries` are sorted by their last use, and one that is dropped has no bytes left.
void drop_oldest(std::vector<CacheEntry>& entries, uint64_t most_bytes, bool (*counts)(const CacheEntry&)) {
    uint64_t bytes = 0;
    for (const CacheEntry& entry : entries) bytes += counts(entry) ? entry.bytes : 0;
    for (CacheEntry& entry : entries) {
        if (bytes <= most_bytes) return;
        const std::optional<CacheLock> lock =
            counts(entry) && entry.bytes > 0 ? CacheLock::if_free(entry.lock) : std::nullopt;
        if (!lock) continue;
        for (const fs::path& file : entry.files) unlink(file.c_str());
        unlink(entry.lock.c_str());
        bytes -= std::exchange(entry.bytes, 0);
    }
}

}  // namespace

bool is_final(const fs::path& file) { return is_output_suffix(suffix_of(file)); }

CacheLock::CacheLock(CacheLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

CacheLock& CacheLock::operator=(CacheLock&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

CacheLock::~CacheLock() {
    if (descriptor_ >= 0) close(descriptor_);
}

std::optional<CacheLock> CacheLock::take(const fs::path& file, int flags, int operation) {
    for (;;) {
        CacheLock lock(open(file.c_str(), flags, 0666));
        struct stat status{};
        if (lock.descriptor_ < 0 || flock(lock.descriptor_, operation) != 0 || fstat(lock.descriptor_, &status) != 0)
            return std::nullopt;
        if (status.st_nlink == 0) continue;  // its last holder removed it
        // Most file systems do not keep the time of access up to date by themselves.
        const std::array<timespec, 2> used_now{{{0, UTIME_NOW}, {0, UTIME_OMIT}}};
        futimens(lock.descriptor_, used_now.data());
        return lock;
    }
}

CacheLock CacheLock::exclusive(const fs::path& file) {
    std::error_code reported_below;
    fs::create_directories(file.parent_path(), reported_below);
    if (std::optional<CacheLock> lock = take(file, O_RDWR | O_CREAT, LOCK_EX)) return std::move(*lock);
    throw std::system_error(
        errno, std::generic_category(),
        fmt::format("cannot use the cache '{}', which DAVSIM_CACHE can move", file.parent_path().string()));
}

std::optional<CacheLock> CacheLock::shared(const fs::path& file) { return take(file, O_RDONLY, LOCK_SH); }

// It creates no binary, since an empty one could be taken for real.
std::optional<CacheLock> CacheLock::if_free(const fs::path& file) {
    return take(file, file.extension() == kLockSuffix ? O_RDWR | O_CREAT : O_RDWR, LOCK_EX | LOCK_NB);
}

CacheFolder CacheFolder::from_environment() {
    if (std::optional<CacheFolder> folder = if_named()) return std::move(*folder);
    throw std::runtime_error("there is no place for compiled kernels; set DAVSIM_CACHE to a folder");
}

std::optional<CacheFolder> CacheFolder::if_named(const fs::path& folder) {
    const std::optional<fs::path> path = folder.empty() ? cache_path() : fs::absolute(folder);
    return path ? std::optional(CacheFolder{*path, cache_size()}) : std::nullopt;
}

void CacheFolder::trim() const {
    std::vector<CacheEntry> entries = entries_in(path);
    std::ranges::sort(entries, {}, &CacheEntry::last_use);
    const auto is_preamble = [](const CacheEntry& entry) { return entry.lock.extension() == kPreambleSuffix; };
    drop_oldest(entries, most_preamble_bytes(), is_preamble);
    drop_oldest(entries, most_bytes, [](const CacheEntry&) { return true; });
}

}  // namespace davsim::cache
