// The parts of C++ that the manual rules out on the device, and its rules on who may call whom.
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

#include "tools/cc/rules/checks.h"

namespace davsim::cc {
namespace {

constexpr const char* kNoHeap = "device code has no heap; use a local array, or a buffer in UB or GM";

void check_class(const clang::CXXRecordDecl& record, clang::SourceLocation place, Reporter& reporter) {
    if (record.getNumVBases() > 0) {
        reporter.error(place, "device code cannot use " + quoted(record) + ", which has a virtual base class");
    } else if (record.isPolymorphic()) {
        reporter.warning(place, "the vendor's compiler may refuse " + quoted(record) +
                                    " in device code, since it has virtual functions");
    }
}

bool dispatches_virtually(const clang::CallExpr& call) {
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.getDirectCallee());
    const auto* member = llvm::dyn_cast<clang::MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
    return method != nullptr && method->isVirtual() && (member == nullptr || !member->hasQualifier());
}

bool uses_heap(const clang::FunctionDecl& function) {
    using namespace clang::Builtin;
    return llvm::is_contained<unsigned>({BImalloc, BIcalloc, BIrealloc, BIfree}, function.getBuiltinID());
}

// Clang takes std::move and its like for built in. The overloads of sqrt and abs stand for the device's own.
bool is_standard_library(const clang::FunctionDecl& function) {
    if (function.getBuiltinID() != 0 || !function.getDeclContext()->getEnclosingNamespaceContext()->isStdNamespace())
        return false;
    const clang::SourceManager& sources = function.getASTContext().getSourceManager();
    const llvm::StringRef header = sources.getFilename(sources.getSpellingLoc(function.getLocation()));
    if (header.ends_with("/tuple")) return false;  // the bundled Std::tuple and Shape are the standard's tuple
    return header.contains("/stl_algo") || (!function.isConstexpr() && !header.ends_with("/std_abs.h"));
}

void check_unmarked(const clang::FunctionDecl& callee, clang::SourceLocation call, Reporter& reporter) {
    if (is_standard_library(callee)) {
        reporter.warning(call, "the vendor's compiler may refuse " + quoted(callee) +
                                   " in device code, since it is from the standard library");
    } else if (!callee.isConstexpr() && !llvm::isa<clang::CXXConstructorDecl>(callee) &&
               !is_marked(callee, "davsim.both_sides") && reporter.is_users(callee.getBody()->getBeginLoc())) {
        reporter.warning(call, "the vendor's compiler takes " + quoted(callee) +
                                   " for a host function; mark it __aicore__ to call it from device code");
    }
}

}  // namespace

void check_features(const clang::Stmt& node, Reporter& reporter) {
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node)) {
        if (!dispatches_virtually(*call)) return;
        reporter.error(call->getExprLoc(), "device code cannot call the virtual function " +
                                               quoted(*call->getDirectCallee()) + "; use a template");
    } else if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&node)) {
        if (construction->getConstructionKind() == clang::CXXConstructionKind::Complete)
            check_class(*construction->getConstructor()->getParent(), construction->getLocation(), reporter);
    } else if (const auto* creation = llvm::dyn_cast<clang::CXXNewExpr>(&node)) {
        if (creation->getOperatorNew()->isReplaceableGlobalAllocationFunction())
            reporter.error(node.getBeginLoc(), kNoHeap);
    } else if (llvm::isa<clang::CXXDeleteExpr>(node)) {
        reporter.error(node.getBeginLoc(), kNoHeap);
    } else if (llvm::isa<clang::CXXTypeidExpr, clang::CXXDynamicCastExpr>(node)) {
        reporter.error(node.getBeginLoc(), "device code has no run-time type information");
    }
}

void check_callee(const clang::FunctionDecl& callee, clang::SourceLocation call, Reporter& reporter) {
    if (uses_heap(callee)) {
        reporter.error(call, kNoHeap);
    } else if (is_marked(callee, "davsim.kernel")) {
        reporter.error(call, "only host code can start the kernel " + quoted(callee));
    } else if (needs_qualifier(callee) && callee.hasBody() && !is_marked(callee, "davsim.device")) {
        check_unmarked(callee, call, reporter);
    }
}

void check_kernel_parameters(const clang::FunctionDecl& kernel, Reporter& reporter) {
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
        if (!parameter->getType()->isPointerType()) continue;
        const clang::LangAS space = parameter->getType()->getPointeeType().getAddressSpace();
        if (clang::isTargetAddressSpace(space) && clang::toTargetAddressSpace(space) != 0)
            reporter.error(parameter->getLocation(), "a kernel's pointers lead to GM, and not to on-chip memory");
    }
}

}  // namespace davsim::cc
