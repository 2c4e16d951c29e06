// A SIMT function runs on threads, which share no stack with the core's scalar unit and have none of its instructions.
#include "tools/cc/rules/checks.h"

namespace davsim::cc {

void check_simt_signature(const clang::FunctionDecl& function, Reporter& reporter) {
    if (!function.getReturnType()->isVoidType())
        reporter.error(function.getLocation(),
                       "a __simt_vf__ function must return void; store its results to UB or GM");
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        const clang::QualType type = parameter->getType();
        if (type->isReferenceType()) {
            reporter.error(parameter->getLocation(), "a __simt_vf__ function cannot take a reference; pass a value");
        } else if (type->isPointerType() && !type->getPointeeType().hasAddressSpace()) {
            reporter.error(parameter->getLocation(),
                           "a __simt_vf__ function takes only pointers that are __gm__ or __ubuf__");
        }
    }
}

void check_simt_callee(const clang::FunctionDecl& callee, clang::SourceLocation call, Reporter& reporter) {
    if (is_marked(callee, "davsim.simt_callee") || !is_marked(callee, "davsim.device") || callee.isConstexpr() ||
        !needs_qualifier(callee) || (callee.isCXXClassMember() && !reporter.is_users(callee.getLocation())))
        return;
    reporter.warning(call,
                     "the vendor's compiler lets SIMT code call only __simt_callee__ and __callee__ functions, and " +
                         quoted(callee) + " is neither");
}

}  // namespace davsim::cc
