// `davsim run`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::run {

// Returns the exit status. Wrong usage and bad input throw, with a message for the user.
int run(const std::filesystem::path& installation, const std::vector<std::string>& arguments);

}  // namespace davsim::run
