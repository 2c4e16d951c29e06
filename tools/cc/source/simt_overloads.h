// The SIMT library has functions with the signatures of the host's, such as sinf. They are overloads that every call
// prefers, so a host that uses one of their names needs a parse of its own, in which they are out of its reach.
#pragma once

#include <llvm/ADT/StringSet.h>

namespace clang {
class CodeGenerator;
class Decl;
}  // namespace clang

namespace davsim::cc {

// After a device's parse: the names of those that host code has got.
llvm::StringSet<> simt_names_in_host_code(clang::CodeGenerator& generator);

// In the host's parse: disables those with `names` that `declaration` is or holds.
void disable_simt_overloads(clang::Decl& declaration, const llvm::StringSet<>& names);

}  // namespace davsim::cc
