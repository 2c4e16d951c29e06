// A recipe is a compiler and its command line. RECIPE.d lists the files that it read last time, and the binary's name
// is a hash of the recipe and of those files' contents. So a binary never changes once it has its name.
#include "tools/run/kernel_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <fstream>
#include <sstream>

#include "tools/env/own_copy.h"
#include "tools/support/process.h"

namespace davsim::run {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

fs::path cache_folder() {
    if (const fs::path own = variable("DAVSIM_CACHE"); !own.empty()) return fs::absolute(own);
    if (const fs::path all = variable("XDG_CACHE_HOME"); all.is_absolute()) return all / "davsim";
    if (const fs::path home = variable("HOME"); home.is_absolute()) return home / ".cache/davsim";
    throw std::runtime_error("there is no place for compiled kernels; set DAVSIM_CACHE to a folder");
}

std::string hash_of(std::string_view text) {
    return to_string(boost::uuids::name_generator_sha1(boost::uuids::uuid{})(text.data(), text.size()));
}

// Empty if it cannot be read.
std::string contents_of(const fs::path& file) {
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return std::move(text).str();
}

// The prerequisites of the one rule in a Make depfile.
std::vector<std::string> prerequisites(std::string_view rule) {
    std::vector<std::string> names(1);
    for (size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
        const std::string_view pair = rule.substr(at, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            names.back() += rule[++at];
        } else if (rule[at] == ' ' || rule[at] == '\n' || pair == "\\\n") {
            names.emplace_back();
        } else {
            names.back() += rule[at];
        }
    }
    std::erase(names, "");
    return names;
}

// The compiler inherits it, and so holds it even if davsim is killed.
class Lock {
public:
    explicit Lock(const fs::path& file) : file_(open(file.c_str(), O_RDWR | O_CREAT, 0666)) {
        if (file_ >= 0 && flock(file_, LOCK_EX) == 0) return;
        throw std::system_error(
            errno, std::generic_category(),
            fmt::format("cannot use the cache '{}', which DAVSIM_CACHE can move", file.parent_path().string()));
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { close(file_); }

private:
    int file_;
};

class Recipe {
public:
    Recipe(const fs::path& installation, const cases::Case& launch)
        : launch_(launch), folder_(fs::absolute(*launch.kernel.file).parent_path()), cache_(cache_folder()) {
        const fs::path compiler = installation / "libexec/davsim-cc";
        command_ = {compiler, "-shared", "-fPIC", "-O2"};
        command_.insert(command_.end(), launch.flags.begin(), launch.flags.end());
        command_.push_back(fs::canonical(launch.kernel.path()));

        std::vector<std::string> facts = command_;
        // Flags may hold relative paths.
        if (!launch.flags.empty()) facts.push_back(fs::canonical(folder_));
        facts.push_back(fmt::format("{} {} {}", DAVSIM_VERSION, fs::file_size(compiler),
                                    fs::last_write_time(compiler).time_since_epoch().count()));
        facts.insert(facts.end(), {variable("CPATH"), variable("CPLUS_INCLUDE_PATH")});
        for (const env::OwnCopy& copy : env::own_copies()) facts.push_back(variable(copy.variable));
        key_ = hash_of(fmt::to_string(fmt::join(facts, std::string_view("\0", 1))));
    }

    fs::path binary() const {
        std::error_code reported_by_lock;
        fs::create_directories(cache_, reported_by_lock);
        const Lock lock(own(".lock"));
        const fs::path known = binary_for(inputs_in(own(".d")));
        return fs::exists(known) ? known : compile();
    }

private:
    fs::path own(const char* suffix) const { return cache_ / (key_ + suffix); }

    std::vector<fs::path> inputs_in(const fs::path& depfile) const {
        std::vector<fs::path> inputs;
        for (const std::string& name : prerequisites(contents_of(depfile))) inputs.push_back(folder_ / name);
        // Objects, libraries and response files.
        for (const std::string& flag : launch_.flags) {
            std::error_code no_file;
            const fs::path file = folder_ / flag.substr(flag.starts_with('@') ? 1 : 0);
            if (fs::is_regular_file(file, no_file)) inputs.push_back(file);
        }
        return inputs;
    }

    fs::path binary_for(const std::vector<fs::path>& inputs) const {
        std::string hashes = key_;
        for (const fs::path& input : inputs) hashes += hash_of(contents_of(input));
        return cache_ / (hash_of(hashes) + ".so");
    }

    fs::path compile() const {
        const fs::path draft = own(".draft");
        const fs::path depfile = own(".draft.d");
        std::vector<std::string> command = command_;
        command.insert(command.end(), {"-MD", "-MT", "binary", "-MF", depfile, "-o", draft});
        const fs::file_time_type start = fs::file_time_type::clock::now();
        const support::Ending ending = support::run_in_foreground(std::move(command), folder_);
        support::allow_interruption();
        if (ending.status != 0) launch_.kernel.refuse(fmt::format("'{}' does not compile", launch_.kernel.string()));

        const std::vector<fs::path> inputs = inputs_in(depfile);
        fs::path binary = binary_for(inputs);
        const fs::file_time_type end = fs::file_time_type::clock::now();
        // If a file was edited meanwhile, the hash may not be of what was compiled.
        const bool edited = std::ranges::any_of(inputs, [&](const fs::path& input) {
            const fs::file_time_type time = fs::last_write_time(input);
            return time >= start && time <= end;
        });
        if (edited) binary.replace_extension(".once.so");
        fs::rename(draft, binary);
        fs::rename(depfile, own(".d"));
        return binary;
    }

    const cases::Case& launch_;
    fs::path folder_;
    fs::path cache_;
    std::vector<std::string> command_;
    std::string key_;
};

}  // namespace

fs::path kernel_binary_of(const fs::path& installation, const cases::Case& launch) {
    const fs::path file = launch.kernel.path();
    std::error_code error;
    if (!fs::is_regular_file(file, error)) {
        launch.kernel.refuse(fmt::format("cannot read the kernel '{}': {}", file.string(),
                                         error ? error.message() : "it is no regular file"));
    }
    return launch.has_source() ? Recipe(installation, launch).binary() : fs::absolute(file);
}

}  // namespace davsim::run
