// ASCENDC_DUMP=0 silences a kernel's printing. A source may define it after the prelude has declared the calls that
// print, so those ask a function of davsim/debug_calls.h, and the compiler gives the answer.
#pragma once

#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>

#include "tools/cc/source/interceptor.h"

namespace davsim::cc {

// Once the source has been parsed.
inline void read_dump_switch(clang::Preprocessor& preprocessor, llvm::Module& module) {
    const clang::MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("ASCENDC_DUMP"));
    const bool is_off =
        macro != nullptr && macro->getNumTokens() == 1 && preprocessor.getSpelling(macro->tokens().front()) == "0";
    llvm::Function* question = module.getFunction("__davsim_is_silenced");
    if (is_off && question != nullptr) question->addFnAttr(kTrueOnDevice);
}

}  // namespace davsim::cc
