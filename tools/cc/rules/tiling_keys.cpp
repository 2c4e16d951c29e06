// A kernel that branches on TILING_KEY_IS must have a branch for its key. Without one it would do nothing, and pass.
#include <clang/AST/ExprCXX.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "tools/cc/rules/reporter.h"
#include "tools/cc/rules/rules.h"

namespace davsim::cc {
namespace {

// The comparisons with the key in all that a kernel may call, in the branches that it does not take too.
class KeyBranches {
public:
    explicit KeyBranches(const clang::FunctionDecl& kernel) : context_(kernel.getASTContext()) {
        visit_function(kernel);
    }

    bool has_any() const { return first_.isValid(); }
    bool misses_key() const { return has_any() && !is_variable_ && !keys_.contains(key_.value_or(0)); }
    clang::SourceLocation place() const { return first_; }

    std::string describe_miss(const std::string& kernel) const {
        const std::string keys = fmt::format("{}", fmt::join(keys_, ", "));
        if (key_)
            return fmt::format("no branch of kernel {} takes the tiling key {}; its keys are {}", kernel, *key_, keys);
        return fmt::format("kernel {} needs a tiling key; define TILING_KEY_VAR as one of {}", kernel, keys);
    }

private:
    // The library's stand-in for a key that nobody gave.
    static bool is_default_key(const clang::Stmt& node) {
        const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&node);
        const clang::IdentifierInfo* identifier = name != nullptr ? name->getDecl()->getIdentifier() : nullptr;
        return identifier != nullptr && identifier->isStr("g_tilingKey");
    }

    bool compares_key(const clang::BinaryOperator& comparison) const {
        const clang::SourceLocation at = comparison.getOperatorLoc();
        return comparison.getOpcode() == clang::BO_EQ && at.isMacroID() &&
               clang::Lexer::getImmediateMacroName(at, context_.getSourceManager(), context_.getLangOpts())
                   .starts_with("TILING_KEY_");
    }

    std::optional<uint64_t> constant_of(const clang::Expr& value) const {
        clang::Expr::EvalResult result;
        if (value.isValueDependent() || !value.EvaluateAsInt(result, context_)) return std::nullopt;
        return result.Val.getInt().extOrTrunc(64).getZExtValue();
    }

    void note(const clang::BinaryOperator& comparison) {
        if (comparison.isValueDependent()) return;  // an instance of the template has it too
        const std::optional<uint64_t> branch = constant_of(*comparison.getRHS());
        if (branch) keys_.insert(*branch);
        const bool is_given = !is_default_key(*comparison.getLHS()->IgnoreParenImpCasts());
        if (is_given) key_ = constant_of(*comparison.getLHS());
        is_variable_ |= !branch || (is_given && !key_);
        if (first_.isInvalid()) first_ = context_.getSourceManager().getFileLoc(comparison.getOperatorLoc());
    }

    void visit_function(const clang::FunctionDecl& function) {
        if (!visited_.insert(function.getCanonicalDecl()).second) return;
        visit(function.getBody());
        if (const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern()) visit_function(*pattern);
    }

    void visit(const clang::Stmt* node) {
        if (node == nullptr) return;
        if (const auto* comparison = llvm::dyn_cast<clang::BinaryOperator>(node);
            comparison && compares_key(*comparison))
            return note(*comparison);
        is_variable_ |= is_default_key(*node);  // the source may set it
        const clang::Decl* named = nullptr;
        if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(node)) named = name->getDecl();
        if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(node)) named = member->getMemberDecl();
        if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(node))
            named = construction->getConstructor();
        if (const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(named)) visit_function(*function);
        for (const clang::Stmt* child : node->children()) visit(child);
    }

    const clang::ASTContext& context_;
    llvm::DenseSet<const clang::FunctionDecl*> visited_;
    std::set<uint64_t> keys_;
    std::optional<uint64_t> key_;
    bool is_variable_ = false;  // only a run can tell which branch it takes
    clang::SourceLocation first_;
};

void stop_at_entry(llvm::Function& kernel, const std::string& why) {
    llvm::IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (llvm::DISubprogram* source = kernel.getSubprogram())
        builder.SetCurrentDebugLocation(llvm::DILocation::get(kernel.getContext(), source->getLine(), 0, source));
    llvm::PointerType* pointer = builder.getPtrTy();
    builder.CreateCall(
        kernel.getParent()->getOrInsertFunction("davsim_unsupported", builder.getVoidTy(), pointer, pointer),
        {llvm::ConstantPointerNull::get(pointer),
         builder.CreateGlobalString("a launch that would do nothing: " + why)});
}

}  // namespace

void check_tiling_keys(clang::CodeGenerator& generator, clang::Preprocessor& preprocessor) {
    const auto is_used = [&](const char* name) {
        const clang::MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
        return macro != nullptr && macro->isUsed();
    };
    // The selections of a template's arguments say which keys it has.
    if (is_used("DAVSIM_TEMPLATE_ARGUMENTS") || !(is_used("TILING_KEY_IS") || is_used("TILING_KEY_LIST"))) return;

    std::vector<std::pair<clang::SourceLocation, std::string>> misses;
    bool is_taken = false;
    for (llvm::Function& code : *generator.GetModule()) {
        const auto* kernel =
            llvm::dyn_cast_or_null<clang::FunctionDecl>(generator.GetDeclForMangledName(code.getName()));
        if (code.isDeclaration() || kernel == nullptr || !is_marked(*kernel, "davsim.kernel")) continue;
        const KeyBranches branches(*kernel);
        is_taken |= branches.has_any() && !branches.misses_key();
        if (!branches.misses_key()) continue;
        misses.emplace_back(branches.place(), branches.describe_miss(quoted(*kernel)));
        stop_at_entry(code, misses.back().second);
    }
    // If the key is for another kernel of the source, only a launch of these is wrong.
    if (is_taken) return;
    clang::DiagnosticsEngine& diagnostics = preprocessor.getDiagnostics();
    for (const auto& [place, message] : misses)
        diagnostics.Report(place, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << message;
}

}  // namespace davsim::cc
