// `davsim sweep`: runs a case's matrix, and ranks the correct variants.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace davsim::sweep {

// Returns the exit status. Throws for wrong usage or bad input.
int sweep(const std::filesystem::path& installation, const std::vector<std::string>& arguments);

}  // namespace davsim::sweep
