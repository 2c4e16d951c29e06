// Clang lists inline functions and constants in the order in which it came to know them, which a preamble changes.
#pragma once

namespace llvm {
class Module;
}

namespace davsim::cc {

// Puts them in the order of their first uses, so that the object is the same with a preamble and without.
void sort_by_first_use(llvm::Module& module);

}  // namespace davsim::cc
