// Where a source tells the host from the device, which decides whether its host code needs a parse of its own.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

#include "tools/cc/source/twins.h"

namespace clang {
class Decl;
class Preprocessor;
class Sema;
}  // namespace clang

namespace davsim::cc {

// A device's parse has the first of these and a core's macros, and the host's has the second.
inline constexpr const char* kDeviceMacros[] = {"-D__CCE_AICORE__=310", "-D__NPU_ARCH__=3510", "-D__NPU_DEVICE__=1",
                                                "-D__CCE_IS_AICORE__=1", "-D__DAV_C310__=1"};
inline constexpr const char* kHostMacros[] = {"-D__NPU_HOST__=1", "-D__ASC_NPU_HOST__=1"};

bool has_annotation(const clang::Decl& declaration, llvm::StringRef text);
// A kernel, or a function that is __aicore__ and not also __host__.
bool is_device_only(const clang::Decl& function);

// What the preprocessor meets in a device's parse.
struct SideNames {
    std::vector<clang::SourceLocation> mentions;      // outside system headers, of names that differ for the host
    std::vector<clang::SourceLocation> device_marks;  // each __aicore__
};

void watch_side_names(clang::Preprocessor& preprocessor, SideNames& names);

struct Sides {
    // Device functions that have the name and parameters of a host function. C++ sees one function in the two, until a
    // further parse finds them marked.
    Twins twins;
    bool differ = false;  // the host would parse something else
};

// After a device's parse, even one that failed. One that `is_resumed` must have had no errors, and what lies all within
// its preamble is left out.
Sides compare_sides(clang::Sema& sema, const SideNames& names, bool is_resumed);

}  // namespace davsim::cc
