// The user's source files, as the page quotes them.
#pragma once

#include "tools/report/run_record.h"

namespace davsim::report {

// For each of the user's files that `data` names, its `file` and `lines`, which are pairs of a number and a text. One
// that is missing or cut has a `note`.
Json sources_of(const Json& data, size_t bytes, Json& left_out);

}  // namespace davsim::report
