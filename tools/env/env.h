// `davsim env`: prints the shell commands that put davsim in the place of the vendor's toolkit.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::env {

int env(const std::filesystem::path& installation, const std::vector<std::string>& arguments);

}  // namespace davsim::env
