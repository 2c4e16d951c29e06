// Recognises the documented calls of Ascend C and PTO, whichever copy of them a source was built with.
#pragma once

#include "tools/cc/source/interceptor.h"

namespace clang {
class CodeGenerator;
}

namespace davsim::cc {

// Among the functions that `generator` has emitted.
LibraryCalls read_library_calls(clang::CodeGenerator& generator);

}  // namespace davsim::cc
