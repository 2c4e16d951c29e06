#include "tools/diff/growth.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "tools/support/bad_input.h"

namespace davsim::diff {

std::string change(uint64_t before, uint64_t after) {
    if (before == after) return "0";
    if (before == 0) return fmt::format("+{}", after);
    return fmt::format("{:+} ({:+.2f}%)", growth(before, after), 100.0 * growth(before, after) / before);
}

double parse_percent(std::string_view given, std::string_view option) {
    const std::string_view text = given.substr(0, given.size() - (given.ends_with('%') ? 1 : 0));
    double percent = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), percent);
    if (error != std::errc() || end != text.end() || !std::isfinite(percent) || percent < 0)
        throw BadInput(fmt::format("{} is '{}'; expected a percentage of 0 or more, such as 2.5", option, given));
    return percent;
}

}  // namespace davsim::diff
