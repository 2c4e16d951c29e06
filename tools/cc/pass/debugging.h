// Keeps device code fit for a debugger, with -g. Inlining and the fixed pipeline leave many a line with no instruction
// of its own, and variables with no place. What mends that is added only after all has been counted.
#pragma once

#include <llvm/IR/Module.h>

#include "tools/cc/source/libraries.h"

namespace davsim::cc {

// Before lowering. Notes where each line of the user's code begins, in debug records, which no pass takes for work.
void mark_lines(llvm::Module& module, const Libraries& libraries);

// After lowering. Gives each of those lines an instruction to stop at, and each of the user's variables a place.
void prepare_for_debugger(llvm::Module& module);

}  // namespace davsim::cc
