// Tables for the terminal.
#pragma once

#include <string>
#include <vector>

namespace davsim::report {

using Row = std::vector<std::string>;

// Indents the rows, and sets the first column to the left and the others to the right.
std::string align(const std::vector<Row>& rows);

}  // namespace davsim::report
