// What a build looked at, and whether it is still the same.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/support/input_list.h"

namespace davsim::cache {

struct Input {
    support::Found found;
    std::string name;  // as the compiler had it
    std::string path;
};

// Those of a file that `davsim cc --list-inputs` wrote in `folder`. None if there is no such file.
std::vector<Input> inputs_in(const std::filesystem::path& list, const std::filesystem::path& folder);

// If so, its fingerprint may not be of what the compiler saw.
bool changed_since(std::chrono::system_clock::time_point start, const Input& input);

// The name of an entry of the cache.
std::string hash_of(std::string_view text);

// What is at a path, in few words. It looks at each only once.
class Fingerprints {
public:
    std::string of(const Input& input);

private:
    std::unordered_map<std::string, std::string> paths_;
    std::map<std::pair<dev_t, ino_t>, std::string> files_;
};

}  // namespace davsim::cache
