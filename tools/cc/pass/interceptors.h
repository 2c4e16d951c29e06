// Puts notes about buffers, tensors and tiles around the kernel's calls of its libraries.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>

#include "tools/cc/source/interceptor.h"

namespace davsim::cc {

// Straight after the parse. Notes take values and never addresses, and claim to touch no memory, so the optimiser
// treats the kernel's variables as it would without them.
void intercept_library_calls(llvm::Module& module, const LibraryCalls& calls);

// What the optimised function computes for notes alone, which is no work of the kernel's.
llvm::DenseSet<const llvm::Instruction*> work_for_notes(llvm::Function& function);

}  // namespace davsim::cc
