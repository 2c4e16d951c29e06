// A recipe is a compiler and its command line. RECIPE.inputs lists each path that it looked at last time, and the
// binary's name is a hash of the recipe and of what is at those paths. So a binary never changes once it has its name.
#include "tools/run/kernel_cache.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <chrono>
#include <csignal>
#include <fstream>
#include <map>
#include <set>

#include "tools/env/own_copy.h"
#include "tools/support/input_list.h"
#include "tools/support/memory_advice.h"
#include "tools/support/process.h"

namespace davsim::run {
namespace {

namespace fs = std::filesystem;
using support::Found;
using WallTime = std::chrono::system_clock::time_point;

// Those that steer Clang or the linker.
constexpr std::array kBuildVariables = {"CPATH",         "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                                        "COMPILER_PATH", "LD_RUN_PATH",    "SOURCE_DATE_EPOCH"};

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::string hash_of(std::string_view text) {
    return to_string(boost::uuids::name_generator_sha1(boost::uuids::uuid{})(text.data(), text.size()));
}

struct Input {
    Found found;
    std::string name;  // as the compiler had it
    fs::path path;
};

// What is at a path now, in few words.
class Fingerprints {
public:
    std::string of(const Input& input) {
        struct stat status{};
        if (stat(input.path.c_str(), &status) != 0) return "nothing";
        if (!S_ISREG(status.st_mode)) return input.found == Found::Listing ? names_in(input.path) : "folder";
        // Libraries reach one header by hundreds of relative paths.
        std::string& known = files_[{status.st_dev, status.st_ino}];
        if (known.empty()) known = digest_of(input.path, status.st_size);
        return known;
    }

private:
    static std::string names_in(const fs::path& folder) {
        std::set<std::string> names;
        std::error_code unreadable;
        for (const fs::path& entry : fs::directory_iterator(folder, unreadable)) names.insert(entry.filename());
        return fmt::to_string(fmt::join(names, "/"));
    }

    // The libraries come to many megabytes, for which SHA-1 would take longer than a small launch.
    static std::string digest_of(const fs::path& file, size_t bytes) {
        std::string contents(bytes, '\0');
        std::ifstream(file, std::ios::binary).read(contents.data(), std::ssize(contents));
        return fmt::format("{} {:x}", bytes, std::hash<std::string>()(contents));
    }

    std::map<std::pair<dev_t, ino_t>, std::string> files_;
};

// If so, its fingerprint may not be of what the compiler saw.
bool changed_since(WallTime start, const Input& input) {
    if (support::found_at(input.path) != (input.found == Found::Listing ? Found::Folder : input.found)) return true;
    struct stat status{};
    if (input.found != Found::File || stat(input.path.c_str(), &status) != 0) return false;
    // Unlike the time of modification, this one also moves when a file is renamed or copied with its times.
    const WallTime changed(std::chrono::seconds(status.st_ctim.tv_sec) +
                           std::chrono::nanoseconds(status.st_ctim.tv_nsec));
    return changed >= start && changed <= std::chrono::system_clock::now();
}

class Recipe {
public:
    Recipe(const fs::path& installation, const cases::Case& launch)
        : launch_(launch), folder_(fs::absolute(*launch.kernel.file).parent_path()) {
        const fs::path compiler = installation / "libexec/davsim-cc";
        command_ = {compiler, "-shared", "-fPIC", "-O2"};
        command_.insert(command_.end(), launch.flags.begin(), launch.flags.end());
        command_.push_back(fs::canonical(launch.kernel.path()));

        std::vector<std::string> facts = command_;
        // Flags may hold relative paths.
        if (!launch.flags.empty()) facts.push_back(fs::canonical(folder_));
        facts.push_back(fmt::format("{} {} {}", DAVSIM_VERSION, fs::file_size(compiler),
                                    fs::last_write_time(compiler).time_since_epoch().count()));
        for (const char* name : kBuildVariables) facts.push_back(variable(name));
        for (const env::OwnCopy& copy : env::own_copies()) facts.push_back(variable(copy.variable));
        key_ = hash_of(fmt::to_string(fmt::join(facts, std::string_view("\0", 1))));
    }

    KernelFile binary() const {
        const CacheLock turn = CacheLock::exclusive(own(kLockSuffix));
        const fs::path known = cache_.path / (hash_with(inputs_in(own(kListSuffix))) + kBinarySuffix);
        if (std::optional<CacheLock> lock = CacheLock::shared(known)) return {known, std::move(lock)};
        KernelFile fresh = compile();
        cache_.trim();
        return fresh;
    }

private:
    fs::path own(const char* suffix) const { return cache_.path / (key_ + suffix); }

    std::vector<Input> inputs_in(const fs::path& list) const {
        std::vector<Input> inputs;
        std::ifstream stream(list, std::ios::binary);
        for (std::string entry; std::getline(stream, entry, '\0') && !entry.empty();)
            inputs.push_back({static_cast<Found>(entry[0]), entry.substr(1), folder_ / entry.substr(1)});
        return inputs;
    }

    std::string hash_with(const std::vector<Input>& inputs) const {
        Fingerprints fingerprints;
        std::string facts = key_;
        for (const Input& input : inputs) facts += fmt::format("\n{}: {}", input.name, fingerprints.of(input));
        return hash_of(facts);
    }

    void run_compiler() const {
        std::vector<std::string> command = command_;
        command.insert(command.end(), {"--list-inputs=" + own(kDraftListSuffix).string(), "-o", own(kDraftSuffix)});
        const support::Ending ending = support::run_in_foreground(std::move(command), folder_);
        support::allow_interruption();
        if (ending.signal == SIGKILL) {
            launch_.kernel.refuse(fmt::format(
                "the compiler was killed by signal 9; {}, so give it more or run fewer jobs", support::kWhyKilled));
        }
        if (ending.status != 0) launch_.kernel.refuse(fmt::format("'{}' does not compile", launch_.kernel.string()));
    }

    KernelFile compile() const {
        const WallTime start = std::chrono::system_clock::now();
        run_compiler();
        const std::vector<Input> inputs = inputs_in(own(kDraftListSuffix));
        const std::string hash = hash_with(inputs);
        const bool edited =
            std::ranges::any_of(inputs, [&](const Input& input) { return changed_since(start, input); });
        // The lock comes first, or another run could trim the binary away as soon as it has its name.
        KernelFile binary{cache_.path / (hash + (edited ? kOnceSuffix : kBinarySuffix)),
                          CacheLock::shared(own(kDraftSuffix))};
        fs::rename(own(kDraftSuffix), binary.path);
        fs::rename(own(kDraftListSuffix), own(kListSuffix));
        return binary;
    }

    const cases::Case& launch_;
    fs::path folder_;
    CacheFolder cache_ = CacheFolder::from_environment();
    std::vector<std::string> command_;
    std::string key_;
};

}  // namespace

KernelFile kernel_binary_of(const fs::path& installation, const cases::Case& launch) {
    const fs::path file = launch.kernel.path();
    std::error_code error;
    if (!fs::is_regular_file(file, error)) {
        launch.kernel.refuse(fmt::format("cannot read the kernel '{}': {}", file.string(),
                                         error ? error.message() : "it is no regular file"));
    }
    return launch.has_source() ? Recipe(installation, launch).binary() : KernelFile{fs::absolute(file), std::nullopt};
}

}  // namespace davsim::run
