#include "tools/cc/preamble/early_instantiation.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

namespace davsim::cc {
namespace {

// Argument-dependent lookup sees through inline namespaces.
std::string name_within(const clang::DeclContext& scope, clang::DeclarationName name) {
    std::string text = name.getAsString();
    for (const clang::DeclContext* outer = &scope; outer != nullptr; outer = outer->getParent()) {
        const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(outer);
        if (space != nullptr && !space->isInline()) text.insert(0, space->getName().str() + "::");
    }
    return text;
}

std::string name_with_namespaces(const clang::NamedDecl& declaration) {
    return name_within(*declaration.getDeclContext(), declaration.getDeclName());
}

class InstantiationWatch : public clang::ASTMutationListener {
public:
    explicit InstantiationWatch(clang::Sema& sema) : sema_(sema) {}

    void DeclarationMarkedUsed(const clang::Decl* declaration) override {
        if (llvm::isa<clang::FunctionDecl, clang::VarDecl>(declaration))
            used.insert(llvm::cast<clang::ValueDecl>(const_cast<clang::Decl*>(declaration)));
    }
    void CompletedTagDefinition(const clang::TagDecl* type) override {
        if (llvm::isa<clang::ClassTemplateSpecializationDecl>(type)) names.insert(name_with_namespaces(*type));
    }
    using ASTMutationListener::AddedCXXTemplateSpecialization;
    void AddedCXXTemplateSpecialization(const clang::VarTemplateDecl* pattern,
                                        const clang::VarTemplateSpecializationDecl*) override {
        names.insert(name_with_namespaces(*pattern));
    }

    void note_calls(const clang::Stmt* node) {
        if (node == nullptr) return;
        if (const auto* call = llvm::dyn_cast<clang::CallExpr>(node)) note_call(*call);
        for (const clang::Stmt* child : node->children()) note_calls(child);
    }

    llvm::SetVector<clang::ValueDecl*> used;
    std::set<std::string> names;

private:
    // An unqualified call looks into the namespaces of its arguments, as they are when it is instantiated.
    void note_call(const clang::CallExpr& call) {
        const auto* callee = llvm::dyn_cast<clang::DeclRefExpr>(call.getCallee()->IgnoreImpCasts());
        if (callee == nullptr || callee->hasQualifier() || call.isInstantiationDependent()) return;
        if (callee->getDecl()->isCXXClassMember() && !llvm::isa<clang::CXXOperatorCallExpr>(call)) return;
        llvm::SmallVector<clang::Expr*> arguments;
        for (const clang::Expr* argument : call.arguments())
            arguments.push_back(const_cast<clang::Expr*>(argument->IgnoreUnlessSpelledInSource()));
        clang::Sema::AssociatedNamespaceSet scopes;
        clang::Sema::AssociatedClassSet classes;
        sema_.FindAssociatedClassesAndNamespaces(call.getExprLoc(), arguments, scopes, classes);
        for (const clang::DeclContext* scope : scopes)
            names.insert(name_within(*scope, callee->getDecl()->getDeclName()));
    }

    clang::Sema& sema_;
};

// Where it was asked for, if its template has no definition yet.
clang::SourceLocation still_awaited_at(const clang::ValueDecl& declaration) {
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
        return function->instantiationIsPending() && !function->isDefined() ? function->getPointOfInstantiation()
                                                                            : clang::SourceLocation();
    const auto& variable = llvm::cast<clang::VarDecl>(declaration);
    return variable.getDefinition() == nullptr ? variable.getPointOfInstantiation() : clang::SourceLocation();
}

bool is_new_with_name(const clang::Decl* declaration, const std::set<std::string>& names) {
    if (declaration->isFromASTFile()) return false;
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        return llvm::any_of(llvm::cast<clang::DeclContext>(declaration)->decls(),
                            [&](const clang::Decl* member) { return is_new_with_name(member, names); });
    }
    // An explicit specialisation that comes too late is an error, and so needs no watching.
    const clang::FunctionDecl* function = declaration->getAsFunction();
    const bool is_overload = function != nullptr && !function->isCXXClassMember() && function->isFirstDecl() &&
                             !function->isFunctionTemplateSpecialization();
    return (is_overload || llvm::isa<clang::UsingDecl, clang::ClassTemplatePartialSpecializationDecl,
                                     clang::VarTemplatePartialSpecializationDecl>(declaration)) &&
           names.contains(name_with_namespaces(*llvm::cast<clang::NamedDecl>(declaration)));
}

}  // namespace

std::set<std::string> instantiate_early(clang::Sema& sema) {
    InstantiationWatch watch(sema);
    std::deque<clang::Sema::PendingImplicitInstantiation> late;
    for (const auto& pending : std::exchange(sema.PendingInstantiations, {})) {
        const bool is_early = sema.getSourceManager().isInSystemHeader(pending.second);
        (is_early ? sema.PendingInstantiations : late).push_back(pending);
        if (is_early) watch.used.insert(pending.first);
    }
    sema.getASTContext().setASTMutationListener(&watch);
    sema.PerformPendingInstantiations();
    sema.getASTContext().setASTMutationListener(nullptr);

    for (clang::ValueDecl* declaration : watch.used) {
        const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
        if (const clang::SourceLocation at = still_awaited_at(*declaration); at.isValid()) {
            sema.PendingInstantiations.emplace_back(declaration, at);
        } else if (function != nullptr && function->isTemplateInstantiation()) {
            watch.note_calls(function->getBody());
            if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(function)) {
                for (const clang::CXXCtorInitializer* member : constructor->inits())
                    watch.note_calls(member->getInit());
            }
        }
    }
    llvm::append_range(sema.PendingInstantiations, late);
    return std::move(watch.names);
}

bool declares_any(const clang::TranslationUnitDecl& unit, const std::set<std::string>& names) {
    return llvm::any_of(unit.noload_decls(),
                        [&](const clang::Decl* declaration) { return is_new_with_name(declaration, names); });
}

}  // namespace davsim::cc
