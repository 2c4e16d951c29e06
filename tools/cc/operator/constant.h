// Works out the integer expressions in the macros that describe tiling keys, before any C++ is parsed.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <optional>
#include <string>
#include <vector>

namespace davsim::cc {

using Tokens = std::vector<std::string>;
// What each name stands for.
using Definitions = llvm::StringMap<Tokens>;

Tokens tokens_in(const std::string& text);

// With C's operators, in 64 unsigned bits. Nothing if it is no such expression, or has a name that `names` lacks.
std::optional<uint64_t> evaluate(llvm::ArrayRef<std::string> expression, const Definitions& names);

}  // namespace davsim::cc
