#include "tools/cc/source/narrowed_constants.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <cstring>

namespace davsim::cc {
namespace {

constexpr const char* kNarrowedMetadata = "davsim.narrowed";

// Masks and packed words are cut on purpose.
bool handles_bits(const clang::Expr& value) {
    if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&value)) return unary->getOpcode() == clang::UO_Not;
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&value);
    return binary != nullptr && (binary->isBitwiseOp() || binary->getOpcode() == clang::BO_Shr);
}

class NarrowingFinder {
public:
    explicit NarrowingFinder(const clang::ASTContext& context)
        : context_(context), sources_(context.getSourceManager()) {}

    // `statement` is the innermost that holds `node`.
    void visit(const clang::Stmt& node, const clang::Stmt& statement) {
        if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&node)) visit_cast(*cast, statement);
        if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&node)) {
            const auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
            if (variable != nullptr && variable->getType().isConstQualified()) visit_named(*variable, statement);
        }
        const bool is_part = llvm::isa<clang::Expr, clang::DeclStmt>(node);
        for (const clang::Stmt* child : node.children()) {
            if (child != nullptr) visit(*child, is_part ? statement : *child);
        }
    }

    const std::vector<NarrowedConstant>& found() const { return found_; }

private:
    void visit_named(const clang::VarDecl& constant, const clang::Stmt& statement) {
        if (llvm::isa<clang::ParmVarDecl>(constant)) return;
        const clang::Expr* value = constant.getAnyInitializer();
        while (value != nullptr) {
            const auto* cast = llvm::dyn_cast<clang::CastExpr>(value->IgnoreParens());
            if (cast != nullptr) visit_cast(*cast, statement);
            value = cast != nullptr ? cast->getSubExpr() : nullptr;
        }
    }

    void visit_cast(const clang::CastExpr& cast, const clang::Stmt& statement) {
        if (cast.getCastKind() != clang::CK_IntegralCast || cast.isValueDependent()) return;
        const clang::Expr& source = *cast.getSubExpr();
        const unsigned bits = context_.getIntWidth(cast.getType());
        clang::Expr::EvalResult result;
        if (bits >= context_.getIntWidth(source.getType()) || handles_bits(*source.IgnoreParenImpCasts()) ||
            !source.EvaluateAsInt(result, context_))
            return;
        const std::optional<int64_t> exact = result.Val.getInt().tryExtValue();
        const bool is_unsigned = cast.getType()->isUnsignedIntegerOrEnumerationType();
        if (!exact || llvm::isIntN(bits, *exact) || (is_unsigned && llvm::isUIntN(bits, *exact))) return;
        const auto file = [&](clang::SourceLocation at) { return sources_.getFileID(sources_.getExpansionLoc(at)); };
        const auto line = [&](clang::SourceLocation at) { return sources_.getPresumedLineNumber(at); };
        const bool same_file = file(cast.getExprLoc()) == file(statement.getBeginLoc());
        found_.push_back({*exact, bits, line(same_file ? cast.getExprLoc() : statement.getBeginLoc()),
                          line(statement.getBeginLoc()), line(statement.getEndLoc())});
    }

    const clang::ASTContext& context_;
    const clang::SourceManager& sources_;
    std::vector<NarrowedConstant> found_;
};

}  // namespace

void record_narrowed_constants(clang::CodeGenerator& generator) {
    for (llvm::Function& function : *generator.GetModule()) {
        const clang::Decl* declaration = generator.GetDeclForMangledName(function.getName());
        if (function.isDeclaration() || declaration == nullptr || !declaration->hasBody()) continue;
        const clang::ASTContext& context = declaration->getASTContext();
        if (context.getSourceManager().isInSystemHeader(declaration->getLocation())) continue;
        NarrowingFinder finder(context);
        finder.visit(*declaration->getBody(), *declaration->getBody());
        for (const NarrowedConstant& constant : finder.found()) {
            const llvm::StringRef bytes(reinterpret_cast<const char*>(&constant), sizeof constant);
            function.addMetadata(
                kNarrowedMetadata,
                *llvm::MDNode::get(function.getContext(), llvm::MDString::get(function.getContext(), bytes)));
        }
    }
}

std::vector<NarrowedConstant> recorded_narrowed_constants(const llvm::Function& function) {
    llvm::SmallVector<llvm::MDNode*> records;
    function.getMetadata(kNarrowedMetadata, records);
    std::vector<NarrowedConstant> constants(records.size());
    for (const auto& [constant, record] : llvm::zip_equal(constants, records))
        std::memcpy(&constant, llvm::cast<llvm::MDString>(record->getOperand(0))->getString().data(), sizeof constant);
    return constants;
}

}  // namespace davsim::cc
