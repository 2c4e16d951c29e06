// Puts a finding into words for the kernel's author.
#pragma once

#include <string>
#include <string_view>

#include "model/base/results/finding.h"

namespace davsim::host {

// The finding as the terminal shows it. `kernel` is empty for a finding of the host's.
std::string describe(const model::Finding& finding, std::string_view kernel);

}  // namespace davsim::host
