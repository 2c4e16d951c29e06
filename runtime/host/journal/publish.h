// Sends findings wherever they matter: the terminal, the exit status and the journal.
#pragma once

#include "model/base/results/launch_result.h"
#include "model/observers/origins/value_trace.h"
#include "runtime/host/choices/suppressions.h"

namespace davsim::host {

// To the first two. The launch goes to the journal once its advice is there.
void announce(const model::LaunchResult& launch, const Suppressions& suppressions);
// To the terminal. It goes to the journal with its launch.
void announce(const model::ValueTrace& trace, std::string_view kernel);
// For a finding that belongs to no launch.
void publish(const model::Finding& finding, const Suppressions& suppressions = {});

// For a host program that shows the journal's texts itself.
void keep_findings_off_terminal();

}  // namespace davsim::host
