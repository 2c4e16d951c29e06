// What the commands that run many cases need to know of a case file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::cases {

// One point of a case's matrix. `davsim run --variant N FILE` runs the N-th, from 1.
struct Variant {
    std::string name;  // such as "TILE=128 blocks=8"; empty without a matrix
};

// Whether a .toml file that a search came upon means to be a case, and is not a config or another tool's file.
bool is_case(const std::filesystem::path& file);

// Reads and checks the file, but none that it names. Throws BadInput.
std::vector<Variant> list_variants(const std::filesystem::path& file);

}  // namespace davsim::cases
