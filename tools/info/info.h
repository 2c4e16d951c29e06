// `davsim info`: lists the kernels of a kernel binary, or describes an operator.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::info {

// Gives the exit status, or throws for wrong usage and bad input.
int info(const std::filesystem::path& installation, const std::vector<std::string>& arguments);

}  // namespace davsim::info
