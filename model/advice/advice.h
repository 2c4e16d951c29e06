// Completes a launch's profile with what takes analysis: its vector functions' limits, and advice.
#pragma once

#include <optional>

#include "model/profile/script.h"
#include "model/simulate.h"

namespace davsim::model {

// The launch's chip must still exist, since the script holds its sites.
void add_advice(const Settings& settings, GlobalMemory& gm, const Launch& launch, const VectorFunctions& functions,
                const std::optional<Script>& script, LaunchResult& result);

}  // namespace davsim::model
