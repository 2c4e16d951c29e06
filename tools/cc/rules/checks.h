// The rules themselves. reach.cpp shows them each function and each piece of code that a kernel runs.
#pragma once

#include <clang/AST/ExprCXX.h>

#include "tools/cc/rules/reporter.h"

namespace davsim::cc {

// features.cpp: the parts of C++ that the device lacks.
void check_features(const clang::Stmt& node, Reporter& reporter);
void check_callee(const clang::FunctionDecl& callee, clang::SourceLocation call, Reporter& reporter);
void check_kernel_parameters(const clang::FunctionDecl& kernel, Reporter& reporter);

// doubles.cpp
void check_doubles(const clang::Stmt& node, Reporter& reporter);

// vector_functions.cpp
bool opens_vector_scope(const clang::Stmt& node);
void check_vector_signature(const clang::FunctionDecl& function, Reporter& reporter);
void check_vector_callee(const clang::FunctionDecl& callee, clang::SourceLocation call, Reporter& reporter);
// `loops` counts the `for` loops of the vector function around `node`, and `node` itself.
void check_vector_control(const clang::Stmt& node, unsigned loops, Reporter& reporter);

// simt_functions.cpp
void check_simt_signature(const clang::FunctionDecl& function, Reporter& reporter);
void check_simt_callee(const clang::FunctionDecl& callee, clang::SourceLocation call, Reporter& reporter);

// Whether the compiler can work out the value, so that no code need run for it.
inline bool is_constant(const clang::Expr& value, const clang::ASTContext& context) {
    return !value.isValueDependent() && value.isEvaluatable(context);
}

// A lambda or a member that the compiler makes needs no qualifier of its own.
inline bool needs_qualifier(const clang::FunctionDecl& function) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
    return !function.isImplicit() && !function.isDefaulted() && (method == nullptr || !method->getParent()->isLambda());
}

}  // namespace davsim::cc
