// Keeps a slip on the command line from costing a source.
#pragma once

namespace clang::driver {
class Compilation;
}

namespace davsim::cc {

// Throws UsageError if the plan would write over one of its inputs, or put compiled code in the place of any source.
void refuse_to_overwrite_sources(const clang::driver::Compilation& plan);

}  // namespace davsim::cc
