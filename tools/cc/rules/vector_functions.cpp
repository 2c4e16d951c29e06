// A vector function runs on a small scalar unit of its own, which shares no stack with the core's.
#include <clang/AST/StmtCXX.h>

#include "tools/cc/rules/checks.h"

namespace davsim::cc {
namespace {

constexpr unsigned kDeepestVectorLoop = 4;
constexpr unsigned kUbAddressSpace = 6;  // __ubuf__ in qualifiers.h

bool points_to_ub(clang::QualType pointer) {
    return pointer->getPointeeType().getAddressSpace() == clang::getLangASFromTargetAS(kUbAddressSpace);
}

// `do { ... } while (0)` only holds a macro together.
bool can_repeat(const clang::DoStmt& loop, const clang::ASTContext& context) {
    bool again = true;
    return !loop.getCond()->EvaluateAsBooleanCondition(again, context) || again;
}

}  // namespace

// __VEC_SCOPE__ is an `if` that declares a VectorScope.
bool opens_vector_scope(const clang::Stmt& node) {
    const auto* choice = llvm::dyn_cast<clang::IfStmt>(&node);
    const auto* opening = choice != nullptr ? llvm::dyn_cast_or_null<clang::DeclStmt>(choice->getInit()) : nullptr;
    const auto* variable = opening != nullptr ? llvm::dyn_cast<clang::VarDecl>(*opening->decl_begin()) : nullptr;
    const clang::CXXRecordDecl* record = variable != nullptr ? variable->getType()->getAsCXXRecordDecl() : nullptr;
    return record != nullptr && record->getName() == "VectorScope";
}

void check_vector_signature(const clang::FunctionDecl& function, Reporter& reporter) {
    if (!function.getReturnType()->isVoidType())
        reporter.error(function.getLocation(), "a __simd_vf__ function must return void; store its results to UB");
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        const clang::QualType type = parameter->getType();
        if (type->isReferenceType()) {
            reporter.error(parameter->getLocation(), "a __simd_vf__ function cannot take a reference; pass a value");
        } else if (type->isPointerType() && !points_to_ub(type)) {
            reporter.error(parameter->getLocation(), "a __simd_vf__ function takes only pointers that are __ubuf__");
        }
    }
}

// The libraries' classes have members that work on both sides, and say so in ways that only the vendor's compiler sees.
void check_vector_callee(const clang::FunctionDecl& callee, clang::SourceLocation call, Reporter& reporter) {
    if (is_marked(callee, "davsim.vector_callee") || !is_marked(callee, "davsim.device") || callee.isConstexpr() ||
        !needs_qualifier(callee))
        return;
    const std::string message =
        "a vector function can call only __simd_callee__ functions, and " + quoted(callee) + " is not one";
    if (reporter.is_users(callee.getLocation())) {
        reporter.error(call, message);
    } else if (!callee.isCXXClassMember()) {
        reporter.warning(call, message);
    }
}

void check_vector_control(const clang::Stmt& node, unsigned loops, Reporter& reporter) {
    const auto* repeat = llvm::dyn_cast<clang::DoStmt>(&node);
    if (llvm::isa<clang::WhileStmt, clang::SwitchStmt>(node) ||
        (repeat != nullptr && can_repeat(*repeat, reporter.context()))) {
        reporter.warning(node.getBeginLoc(),
                         "the vendor's compiler may refuse this in a vector function, where only 'for' and 'if' are "
                         "documented");
    } else if (llvm::isa<clang::ForStmt, clang::CXXForRangeStmt>(node) && loops == kDeepestVectorLoop + 1) {
        reporter.warning(node.getBeginLoc(),
                         "the vendor's compiler may refuse loops that are more than four deep in a vector function");
    }
}

}  // namespace davsim::cc
