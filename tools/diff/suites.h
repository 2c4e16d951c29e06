// Compares the report folders of two suites, test by test.
#pragma once

#include <filesystem>
#include <optional>

namespace davsim::diff {

// Whether it has a folder for each test, in place of one report.
bool is_suite_folder(const std::filesystem::path& folder);

// Prints the comparison, and returns the exit status. `a` is the baseline. Throws BadInput.
int diff_suites(const std::filesystem::path& a, const std::filesystem::path& b, std::optional<double> percent);

}  // namespace davsim::diff
