// The inline functions of a library use its templates, and Clang instantiates all those at the end of the source. That
// is half of what remains after a preamble, so they go into it. C++ allows either place, and requires both to mean the
// same. A source can break that rule with a later overload or partial specialisation, which is looked for.
#pragma once

#include <set>
#include <string>

namespace clang {
class Sema;
class TranslationUnitDecl;
}  // namespace clang

namespace davsim::cc {

// For system headers. Gives the qualified names whose later declarations might have changed the result.
std::set<std::string> instantiate_early(clang::Sema& sema);

// Whether what follows the preamble has a new declaration with one of those names.
bool declares_any(const clang::TranslationUnitDecl& unit, const std::set<std::string>& names);

}  // namespace davsim::cc
