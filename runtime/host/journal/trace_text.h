// Puts a value's trace into words.
#pragma once

#include <string>
#include <string_view>

#include "model/observers/origins/value_trace.h"

namespace davsim::host {

// As the terminal shows it.
std::string describe(const model::ValueTrace& trace, std::string_view kernel);

}  // namespace davsim::host
