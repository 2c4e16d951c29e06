// Thins out a launch's timeline until the page has room for it.
#pragma once

#include "tools/report/run_record.h"

namespace davsim::report {

// Gives null if not even its outline fits. What explains a failure is the last to go.
Json fitted_timeline(const DetailedLaunch& launch, size_t bytes, Json& left_out);

}  // namespace davsim::report
