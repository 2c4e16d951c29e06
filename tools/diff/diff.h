// `davsim diff`: compares the reports of two runs, or of two suites.
#pragma once

#include <string>
#include <vector>

namespace davsim::diff {

// Returns the exit status. Throws for wrong usage or bad input.
int diff(const std::vector<std::string>& arguments);

}  // namespace davsim::diff
