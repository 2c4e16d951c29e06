// A launch's profile as JSON. docs/reports.md defines the members, which are a promise to users.
#pragma once

#include <nlohmann/json.hpp>

#include "model/observers/profile/profile.h"

namespace davsim::host {

using Json = nlohmann::ordered_json;

// The innermost line that the user wrote. The start of a block has none.
Json source_of(const model::Frames& frames);
Json json_of(const model::Frames& frames);

// Adds what the profile knows to the launch's own JSON.
void add_profile(const model::LaunchReport& result, Json& launch);

}  // namespace davsim::host
