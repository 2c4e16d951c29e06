// How cycles have grown, as `davsim diff` and baselines both judge and word it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace davsim::diff {

inline int64_t growth(uint64_t before, uint64_t after) { return static_cast<int64_t>(after - before); }

inline bool grew_past(uint64_t before, uint64_t after, double percent) {
    return 100.0 * growth(before, after) > percent * before;
}

// Such as "+120 (+2.50%)".
std::string change(uint64_t before, uint64_t after);

// The value of `option`, with or without a percent sign. Throws BadInput.
double parse_percent(std::string_view given, std::string_view option = "--fail-above");

}  // namespace davsim::diff
