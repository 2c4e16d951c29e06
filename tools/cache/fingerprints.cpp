#include "tools/cache/fingerprints.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <fstream>
#include <set>

namespace davsim::cache {
namespace {

namespace fs = std::filesystem;
using support::Found;

std::string names_in(const fs::path& folder) {
    std::set<std::string> names;
    std::error_code unreadable;
    for (const fs::path& entry : fs::directory_iterator(folder, unreadable)) names.insert(entry.filename());
    return fmt::to_string(fmt::join(names, "/"));
}

// The libraries come to many megabytes, for which SHA-1 would take longer than a small launch.
std::string digest_of(const std::string& file, size_t bytes) {
    std::string contents(bytes, '\0');
    std::ifstream(file, std::ios::binary).read(contents.data(), std::ssize(contents));
    return fmt::format("{} {:x}", bytes, std::hash<std::string>()(contents));
}

}  // namespace

std::vector<Input> inputs_in(const fs::path& list, const fs::path& folder) {
    std::vector<Input> inputs;
    std::ifstream stream(list, std::ios::binary);
    for (std::string entry; std::getline(stream, entry, '\0') && !entry.empty();) {
        const std::string name = entry.substr(1);
        inputs.push_back({static_cast<Found>(entry[0]), name, name.starts_with('/') ? name : (folder / name).string()});
    }
    return inputs;
}

bool changed_since(std::chrono::system_clock::time_point start, const Input& input) {
    if (support::found_at(input.path) != (input.found == Found::Listing ? Found::Folder : input.found)) return true;
    struct stat status{};
    if (input.found != Found::File || stat(input.path.c_str(), &status) != 0) return false;
    // Unlike the time of modification, this one also moves when a file is renamed or copied with its times.
    const std::chrono::system_clock::time_point changed(std::chrono::seconds(status.st_ctim.tv_sec) +
                                                        std::chrono::nanoseconds(status.st_ctim.tv_nsec));
    return changed >= start && changed <= std::chrono::system_clock::now();
}

std::string hash_of(std::string_view text) {
    return to_string(boost::uuids::name_generator_sha1(boost::uuids::uuid{})(text.data(), text.size()));
}

std::string Fingerprints::of(const Input& input) {
    std::string& known = paths_[static_cast<char>(input.found) + input.path];
    if (!known.empty()) return known;
    struct stat status{};
    if (stat(input.path.c_str(), &status) != 0) return known = "nothing";
    if (!S_ISREG(status.st_mode)) return known = input.found == Found::Listing ? names_in(input.path) : "folder";
    // Libraries reach one header by hundreds of relative paths.
    std::string& digest = files_[{status.st_dev, status.st_ino}];
    if (digest.empty()) digest = digest_of(input.path, status.st_size);
    return known = digest;
}

}  // namespace davsim::cache
