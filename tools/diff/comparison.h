// Sets two runs side by side. A is the baseline.
#pragma once

#include <vector>

#include "tools/diff/measures.h"

namespace davsim::diff {

// Tables by pipe and line, for each kernel that both have.
std::string describe_kernels(const Measures& a, const Measures& b);

// A sentence for each figure in which the configs differ, and for different versions of davsim.
std::vector<std::string> setup_differences(const Measures& a, const Measures& b);

// Both of those, other notes on what makes the runs unlike, and the totals.
std::string describe_comparison(const Measures& a, const Measures& b);

// A sentence for each kernel, and for the whole run, whose cycles have grown by more than `percent`.
std::vector<std::string> regressions(const Measures& a, const Measures& b, double percent);

}  // namespace davsim::diff
