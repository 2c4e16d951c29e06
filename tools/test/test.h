// `davsim test`: runs a suite of cases.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::suite {

// Returns the exit status. Throws for wrong usage or bad input.
int test(const std::filesystem::path& installation, const std::vector<std::string>& arguments);

}  // namespace davsim::suite
