// Turns the syntax that Clang rejects into plain C++, keeping every line where it was.
#pragma once

#include <string>

namespace davsim::cc {

// Works on a file as written, before macros are expanded, so it also reaches the bodies of macros.
std::string rewrite_source(const std::string& text);

}  // namespace davsim::cc
