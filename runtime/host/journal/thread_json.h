// The SIMT functions of a launch's profile as JSON. docs/reports.md defines the members, which are a promise to users.
#pragma once

#include "runtime/host/journal/profile_json.h"

namespace davsim::host {

Json json_of(const model::ThreadFunctionProfile& function);

}  // namespace davsim::host
