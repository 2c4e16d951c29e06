// A .clangd file, of which one marked section is davsim's and the rest is the user's.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::cc {

// One YAML document of the file. Its members are named after clangd's keys.
struct ClangdFragment {
    std::vector<std::string> path_match;
    std::vector<std::string> path_exclude;
    std::vector<std::string> remove;
    std::vector<std::string> add;
    std::vector<std::string> suppress;
    bool ignores_unused_includes = false;
};

// Replaces davsim's section, or appends one.
void write_clangd_section(const std::filesystem::path& file, const std::vector<ClangdFragment>& fragments);

}  // namespace davsim::cc
