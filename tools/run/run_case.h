// `davsim run CASE.toml`.
#pragma once

#include "tools/run/options.h"

namespace davsim::run {

// Runs the chosen variant, or all. Returns the exit status, and throws for bad input.
int run_case(const std::filesystem::path& installation, const Options& options);

}  // namespace davsim::run
