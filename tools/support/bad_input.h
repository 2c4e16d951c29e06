// What a command throws for wrong usage or bad input. It ends with status 2.
#pragma once

#include <stdexcept>

namespace davsim {

// The message names the file, the line if there is one, and what was expected.
struct BadInput : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace davsim
