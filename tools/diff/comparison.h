// Sets two runs side by side. A is the baseline.
#pragma once

#include <vector>

#include "tools/diff/measures.h"

namespace davsim::diff {

// Tables by kernel, pipe and line, and notes on what makes the runs unlike.
std::string describe_comparison(const Measures& a, const Measures& b);

// A sentence for each kernel, and for the whole run, whose cycles have grown by more than `percent`.
std::vector<std::string> regressions(const Measures& a, const Measures& b, double percent);

}  // namespace davsim::diff
