// Walks the syntax trees of all that kernels run, through the libraries too, since those call the user's code back.
#include <clang/AST/StmtCXX.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

#include "tools/cc/rules/checks.h"
#include "tools/cc/rules/rules.h"

namespace davsim::cc {
namespace {

class DeviceCodeWalk {
public:
    DeviceCodeWalk(clang::ASTContext& context, bool simt_kernels)
        : context_(context), reporter_(context), simt_kernels_(simt_kernels) {}

    void start_at(const clang::FunctionDecl& root) {
        const bool is_kernel = is_marked(root, "davsim.kernel");
        reporter_.reach_from(is_kernel ? &root : nullptr);
        if (is_kernel) check_kernel_parameters(root, reporter_);
        visit_function(root, {});
        while (!addressed_.empty()) visit_function(*addressed_.pop_back_val(), {});
    }

private:
    // What surrounds a piece of code within its function.
    struct Scope {
        bool is_users;
        bool in_vector_function;  // one that is marked as such, or as a callee of one
        bool in_vector_code;      // that, or a __VEC_SCOPE__
        bool in_simt_function;    // likewise, beside scalar code
        unsigned vector_loops = 0;
    };

    struct Call {
        const clang::FunctionDecl* callee;
        clang::SourceLocation place;
    };

    void visit_function(const clang::FunctionDecl& declaration, clang::SourceLocation call) {
        const clang::FunctionDecl* function = nullptr;
        const clang::Stmt* body = declaration.getBody(function);
        if (body == nullptr) return;
        calls_.push_back({function, call});
        if (visited_.insert(function).second) {
            visit_body(*function, *body);
        } else if (!is_simt(*function)) {  // a thread may recurse
            check_recursion();
        }
        calls_.pop_back();
    }

    bool is_simt(const clang::FunctionDecl& function) const {
        return simt_kernels_ || is_marked(function, "davsim.simt_function") ||
               (is_marked(function, "davsim.simt_callee") && !is_marked(function, "davsim.vector_callee"));
    }

    bool is_called_by_threads() const {
        return llvm::any_of(calls_, [&](const Call& call) { return is_simt(*call.callee); });
    }

    void visit_body(const clang::FunctionDecl& function, const clang::Stmt& body) {
        const bool is_entry = is_marked(function, "davsim.vector_function");
        // A __callee__ function is for both kinds, and may well be called from threads alone.
        const bool is_vector = is_entry || (is_marked(function, "davsim.vector_callee") && !is_called_by_threads());
        const Scope scope{reporter_.is_users(body.getBeginLoc()), is_vector, is_vector,
                          !simt_kernels_ && is_simt(function)};
        if (is_entry) check_vector_signature(function, reporter_);
        if (!simt_kernels_ && is_marked(function, "davsim.simt_function")) check_simt_signature(function, reporter_);
        if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function)) {
            for (const clang::CXXCtorInitializer* member : constructor->inits()) visit(member->getInit(), scope);
        }
        visit(&body, scope);
    }

    // The call that closes a cycle may be a library's, so this names the last one that is the user's.
    void check_recursion() {
        const clang::FunctionDecl* again = calls_.back().callee;
        const auto first = llvm::find_if(calls_, [&](const Call& call) { return call.callee == again; });
        for (const Call& call : llvm::reverse(llvm::make_range(std::next(first), calls_.end()))) {
            if (!reporter_.is_users(call.place)) continue;
            reporter_.error(call.place, "device code cannot recurse at run time, and this call leads back to " +
                                            quoted(*again) + "; use a loop, or a template");
            return;
        }
    }

    void visit(const clang::Stmt* node, Scope scope) {
        if (node == nullptr || never_runs(*node)) return;
        scope.in_vector_code |= scope.is_users && opens_vector_scope(*node);
        if (scope.in_vector_code && llvm::isa<clang::ForStmt, clang::CXXForRangeStmt>(node)) ++scope.vector_loops;
        if (scope.is_users) {
            check_features(*node, reporter_);
            check_doubles(*node, reporter_);
            if (scope.in_vector_code) check_vector_control(*node, scope.vector_loops, reporter_);
        }
        visit_parts(*node, scope);
        follow_calls(*node, scope);
    }

    bool never_runs(const clang::Stmt& node) const {
        if (llvm::isa<clang::ConstantExpr, clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(node)) return true;
        const auto* call = llvm::dyn_cast<clang::CallExpr>(&node);
        const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
        return callee != nullptr && callee->isConstexpr() && is_constant(*call, context_);
    }

    void visit_parts(const clang::Stmt& node, Scope scope) {
        if (const auto* choice = llvm::dyn_cast<clang::IfStmt>(&node)) {
            visit_choice(*choice, scope);
        } else if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(&node)) {
            for (const clang::Decl* declaration : declarations->decls()) {
                const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
                if (variable == nullptr || variable->isConstexpr()) continue;
                visit(variable->getInit(), scope);
                visit_destructor(variable->getType(), variable->getLocation());
            }
        } else if (const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(&node)) {
            for (const clang::Expr* capture : lambda->capture_inits()) visit(capture, scope);
        } else if (const auto* argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(&node)) {
            visit(argument->getExpr(), scope);
        } else if (const auto* member = llvm::dyn_cast<clang::CXXDefaultInitExpr>(&node)) {
            visit(member->getExpr(), scope);
        } else {
            for (const clang::Stmt* child : node.children()) visit(child, scope);
        }
    }

    void visit_choice(const clang::IfStmt& choice, Scope scope) {
        const clang::Expr* condition = choice.getCond();
        bool holds = false;
        const bool is_known = condition != nullptr && !condition->isValueDependent() &&
                              condition->EvaluateAsBooleanCondition(holds, context_);
        visit(choice.getInit(), scope);
        visit(choice.getConditionVariableDeclStmt(), scope);
        if (!is_known) visit(condition, scope);
        if (!is_known || holds) visit(choice.getThen(), scope);
        if (!is_known || !holds) visit(choice.getElse(), scope);
    }

    void follow_calls(const clang::Stmt& node, Scope scope) {
        if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&node)) {
            visit_call(call->getDirectCallee(), call->getExprLoc(), scope);
        } else if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&node)) {
            visit_call(construction->getConstructor(), construction->getLocation(), scope);
        } else if (const auto* inherited = llvm::dyn_cast<clang::CXXInheritedCtorInitExpr>(&node)) {
            visit_function(*inherited->getConstructor(), inherited->getLocation());
        } else if (const auto* temporary = llvm::dyn_cast<clang::CXXBindTemporaryExpr>(&node)) {
            visit_destructor(temporary->getType(), temporary->getExprLoc());
        } else if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&node)) {
            // It may be called through a pointer.
            const auto* function = llvm::dyn_cast<clang::FunctionDecl>(name->getDecl());
            if (function != nullptr) addressed_.push_back(function);
        }
    }

    void visit_call(const clang::FunctionDecl* callee, clang::SourceLocation place, Scope scope) {
        if (callee == nullptr) return;
        if (scope.is_users) check_callee(*callee, place, reporter_);
        if (scope.is_users && scope.in_vector_function) check_vector_callee(*callee, place, reporter_);
        if (scope.is_users && scope.in_simt_function) check_simt_callee(*callee, place, reporter_);
        visit_function(*callee, place);
    }

    void visit_destructor(clang::QualType type, clang::SourceLocation place) {
        const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
        if (record == nullptr || !record->hasDefinition() || record->hasTrivialDestructor()) return;
        if (const clang::CXXDestructorDecl* destructor = record->getDestructor()) visit_function(*destructor, place);
    }

    const clang::ASTContext& context_;
    Reporter reporter_;
    bool simt_kernels_;
    llvm::DenseSet<const clang::FunctionDecl*> visited_;
    llvm::SmallVector<const clang::FunctionDecl*> addressed_;
    std::vector<Call> calls_;  // that lead to the code in hand
};

}  // namespace

void check_device_code(clang::CodeGenerator& generator, bool simt_kernels) {
    std::vector<const clang::FunctionDecl*> kernels, exported;
    for (const llvm::Function& code : *generator.GetModule()) {
        if (code.isDeclaration()) continue;
        const auto* function =
            llvm::dyn_cast_or_null<clang::FunctionDecl>(generator.GetDeclForMangledName(code.getName()));
        if (function == nullptr) continue;
        if (is_marked(*function, "davsim.kernel")) {
            kernels.push_back(function->getDefinition());
        } else if (code.hasExternalLinkage() && is_marked(*function, "davsim.device")) {
            exported.push_back(function);
        }
    }
    // A source with no kernel is there for the kernels of other sources to call.
    const std::vector<const clang::FunctionDecl*>& roots = kernels.empty() ? exported : kernels;
    if (roots.empty()) return;
    DeviceCodeWalk walk(roots.front()->getASTContext(), simt_kernels);
    for (const clang::FunctionDecl* root : roots) walk.start_at(*root);
}

}  // namespace davsim::cc
