// A launch's advice as JSON. docs/reports.md defines the members, which are a promise to users.
#pragma once

#include "runtime/host/journal/profile_json.h"

namespace davsim::host {

// `cycles` are those of the launch as it ran.
Json json_of(const std::vector<model::Advice>& advice, model::Cycles cycles);

}  // namespace davsim::host
