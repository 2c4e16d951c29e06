// What only the timeline and the files for each core need. It is no part of report.json.
#pragma once

#include "runtime/host/choices/suppressions.h"
#include "runtime/host/journal/profile_json.h"

namespace davsim::host {

// tools/report/run_record.h lists the members. The long lists are packed.
Json detail_of(const model::Profile& profile, const Suppressions& suppressions);

}  // namespace davsim::host
