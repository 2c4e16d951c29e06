// The kinds of kernel whose cycles davsim is least sure of. docs/accuracy.md has the evidence for each.
#pragma once

#include <cstdint>
#include <string_view>

namespace davsim::model {

enum class Doubt : uint8_t { ShortLaunch, ScalarCode, SmallCopies, HandOvers, UnmeasuredWork, Threads };

// As in report.json.
std::string_view name_of(Doubt doubt);
std::string_view message_of(Doubt doubt);

}  // namespace davsim::model
