#include "tools/report/csv.h"

#include <boost/algorithm/string/replace.hpp>

namespace davsim::report {
namespace {

std::string cell_of(std::string text) {
    const size_t first = text.find_first_not_of(" \t\r\n");
    if (first != text.npos && std::string_view("=+-@").find(text[first]) != text.npos) text.insert(0, "'");
    // Where the decimal mark is a comma, spreadsheets split at semicolons.
    if (text.find_first_of(",;\"\t\r\n") == text.npos) return text;
    return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string csv_row(const std::vector<std::string>& cells) {
    std::string row;
    for (size_t at = 0; at < cells.size(); ++at) row += (at == 0 ? "" : ",") + cell_of(cells[at]);
    return row + '\n';
}

}  // namespace davsim::report
