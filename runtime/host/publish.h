// Sends results wherever they matter: the terminal, the journal, the exit status and davsim/query.h.
#pragma once

#include "model/results.h"
#include "runtime/host/journal.h"
#include "runtime/host/suppressions.h"

namespace davsim::host {

void publish(const model::LaunchResult& launch, const Libraries& libraries, const Suppressions& suppressions);
// For a finding that belongs to no launch. It has no place, so nothing suppresses it.
void publish(const model::Finding& finding);

}  // namespace davsim::host
