#include "model/base/config/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace davsim::model {

size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        size_t diagonal = row[0]++;
        for (size_t at = 1; at < row.size(); ++at) {
            const size_t best = std::min({row[at] + 1, row[at - 1] + 1, diagonal + (letter == to[at - 1] ? 0 : 1)});
            diagonal = std::exchange(row[at], best);
        }
    }
    return row.back();
}

std::optional<std::filesystem::path> typed_path(std::string text) {
    if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; })) return std::nullopt;
    std::ranges::replace(text, '\\', '/');
    return text;
}

}  // namespace davsim::model
