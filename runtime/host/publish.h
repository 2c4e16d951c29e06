// Sends results wherever they matter: the terminal, the journal, the exit status and davsim/query.h.
#pragma once

#include "model/results.h"

namespace davsim::host {

void publish(const model::LaunchResult& launch);
// For a finding that belongs to no launch.
void publish(const model::Finding& finding);

}  // namespace davsim::host
