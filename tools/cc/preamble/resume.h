// Parses only what follows a preamble.
#pragma once

#include <clang/Frontend/Utils.h>

#include "tools/cc/preamble/entry.h"
#include "tools/cc/preamble/resumable_action.h"

namespace davsim::cc {

// Unless it is Done, the whole source must be parsed.
enum class Resumption {
    Done,
    HasMessages,  // errors, or warnings that might read differently
    Unfit,        // the source needs another preamble, as the lessons of this one now say
};

// As CompilerInstance::ExecuteAction. The file of `stored` must outlive `compiler`, and `dependencies` may be null.
Resumption execute_from(StoredPreamble& stored, clang::CompilerInstance& compiler, ResumableAction& action,
                        clang::DependencyCollector* dependencies);

}  // namespace davsim::cc
