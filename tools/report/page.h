// Writes report.html, one file that opens offline.
#pragma once

#include <ostream>

#include "tools/report/run_record.h"

namespace davsim::report {

inline constexpr const char* kPageName = "report.html";

// Reads the source files that the record names. The page is under 10 MB, and says what had no room.
void write_page(const RunRecord& record, std::ostream& out);

}  // namespace davsim::report
