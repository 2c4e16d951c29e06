// Reads what a source says about its tiling keys. The vendor's macros for that expand to nothing, and may come after
// the code that they affect, so this takes a run of the preprocessor ahead of the parse.
#pragma once

#include "tools/cc/operator/constant.h"

namespace clang {
class CompilerInstance;
}

namespace davsim::cc {

// Of a macro that is left as it stands. All other macros in its arguments are expanded.
struct MacroCall {
    std::string name;
    std::vector<Tokens> arguments;  // without empty ones
    std::string place;              // FILE:LINE
    std::string scope = {};         // the namespaces around it, each followed by ::

    // `tokens` start with the name and its parenthesis.
    static MacroCall of(llvm::ArrayRef<std::string> tokens, std::string place);
    // The arguments from `first` on, as the name of a type, which may have commas.
    std::string type_from(size_t first) const;
    // Throws BadInput unless the argument is there and is a number.
    uint64_t number(size_t index, const Definitions& names) const;
};

struct Scan {
    std::vector<MacroCall> calls;
    Definitions macros;               // those without parameters, at the end of the source
    bool lacks_tiling_macro = false;  // it uses one of kTilingMacros, and has no definition of its own
};

// Those of ascendc/tiling_data.h. Sources that are launched directly often define their own.
inline constexpr llvm::StringRef kTilingMacros[] = {"GET_TILING_DATA", "GET_TILING_DATA_WITH_STRUCT",
                                                    "GET_TILING_DATA_MEMBER", "GET_TILING_DATA_PTR_WITH_STRUCT",
                                                    "__tiling_data_ptr__"};

// It reports nothing, and gives no calls after an error: the parse will meet the same one.
Scan scan_source(clang::CompilerInstance& compiler);

}  // namespace davsim::cc
