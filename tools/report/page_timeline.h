// Thins out a launch's timeline until the page has room for it.
#pragma once

#include "tools/report/run_record.h"

namespace davsim::report {

// `detail` is as host::detail_of makes it. Gives null if not even its outline fits.
Json fitted_timeline(Json detail, size_t bytes, Json& left_out);

}  // namespace davsim::report
