// Clang's lexer watches whether a header lies all within an #ifndef, and keeps that to itself and the preprocessor.
#pragma once

#include <clang/Lex/PreprocessorLexer.h>

namespace davsim::cc {

inline clang::MultipleIncludeOpt& guard_detector_of(clang::PreprocessorLexer& lexer) {
    struct Heir : clang::PreprocessorLexer {
        using PreprocessorLexer::MIOpt;
    };
    return lexer.*&Heir::MIOpt;
}

}  // namespace davsim::cc
