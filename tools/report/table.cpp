#include "tools/report/table.h"

#include <fmt/core.h>

#include <algorithm>

namespace davsim::report {

std::string align(const std::vector<Row>& rows) {
    std::vector<size_t> widths(rows.front().size());
    for (const Row& row : rows) {
        for (size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
    }
    std::string text;
    for (const Row& row : rows) {
        text += fmt::format("  {:<{}}", row[0], widths[0]);
        for (size_t at = 1; at < row.size(); ++at) text += fmt::format("   {:>{}}", row[at], widths[at]);
        text += '\n';
    }
    return text;
}

}  // namespace davsim::report
