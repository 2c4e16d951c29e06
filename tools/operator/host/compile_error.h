// An operator's host code or kernel does not compile or link.
#pragma once

#include "tools/support/bad_input.h"

namespace davsim::operators {

// The message has the compiler's.
struct CompileError : BadInput {
    using BadInput::BadInput;
};

}  // namespace davsim::operators
