// Rows of CSV in which text stays text, in a spreadsheet too.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace davsim::report {

// Text that a spreadsheet would take for a formula gets an apostrophe in front. So would a negative number.
std::string csv_row(const std::vector<std::string>& cells);

}  // namespace davsim::report
