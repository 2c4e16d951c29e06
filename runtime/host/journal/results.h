// What the runtime derives from a launch's results.
#pragma once

#include <vector>

#include "model/base/results/launch_result.h"

namespace davsim::host {

// The one that ended the launch, or null.
const model::Finding* fatal_finding(const std::vector<model::Finding>& findings);

// Each pipe's figures on the core where that pipe was busiest.
std::vector<model::PipeResult> busiest_pipes(const model::LaunchResult& launch);

}  // namespace davsim::host
