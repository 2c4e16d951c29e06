// trace.json, in the dialect of Chrome's trace format that the vendor's simulator writes.
#pragma once

#include <ostream>

#include "tools/report/timeline.h"

namespace davsim::report {

void write_trace(std::ostream& out, const Timeline& timeline);

}  // namespace davsim::report
