// Completes a launch's profile with what takes analysis: its vector functions' limits, and advice.
#pragma once

#include <optional>

#include "model/hardware/simulator.h"
#include "model/observers/advice/script.h"
#include "model/observers/profile/profile.h"
#include "model/observers/tracing/known_accesses.h"

namespace davsim::model {

// The simulator must be idle, and have the settings and the allocations that the launch had.
void add_advice(Simulator& simulator, const Launch& launch, const LaunchLines& lines,
                const std::optional<Script>& script, KnownAccesses& accesses, LaunchReport& report);

}  // namespace davsim::model
