#include "tools/cc/source/simt_overloads.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "tools/cc/source/sides.h"

namespace davsim::cc {
namespace {

bool is_simt_overload(const clang::FunctionDecl& function) {
    return has_annotation(function, "davsim.simt_overload") && !function.isCXXClassMember() &&
           function.getIdentifier() != nullptr;
}

}  // namespace

llvm::StringSet<> simt_names_in_host_code(clang::CodeGenerator& generator) {
    llvm::SetVector<const llvm::User*> reached;
    for (const llvm::GlobalObject& root : generator.GetModule()->global_objects()) {
        const bool is_kept = !root.isDeclaration() && !root.isDiscardableIfUnused();
        if (is_kept && root.getName() != "llvm.global.annotations") reached.insert(&root);
    }
    llvm::StringSet<> names;
    const auto follow = [&](const llvm::User& user) {
        for (const llvm::Value* operand : user.operands()) {
            if (llvm::isa_and_nonnull<llvm::GlobalValue, llvm::ConstantAggregate>(operand))
                reached.insert(llvm::cast<llvm::User>(operand));
        }
    };
    for (size_t done = 0; done < reached.size();) {
        const llvm::User& next = *reached[done++];
        const auto* code = llvm::dyn_cast<llvm::Function>(&next);
        if (code == nullptr) {
            follow(next);
            continue;
        }
        const auto* function =
            llvm::dyn_cast_or_null<clang::FunctionDecl>(generator.GetDeclForMangledName(code->getName()));
        if (function != nullptr && is_simt_overload(*function)) names.insert(function->getName());
        if (function != nullptr && is_device_only(*function)) continue;
        for (const llvm::Instruction& instruction : llvm::instructions(*code)) follow(instruction);
    }
    return names;
}

void disable_simt_overloads(clang::Decl& declaration, const llvm::StringSet<>& names) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        for (clang::Decl* member : llvm::cast<clang::DeclContext>(declaration).decls())
            disable_simt_overloads(*member, names);
    }
    clang::FunctionDecl* function = declaration.getAsFunction();
    if (function == nullptr || !is_simt_overload(*function) || !names.contains(function->getName())) return;
    clang::ASTContext& context = function->getASTContext();
    auto* never = clang::CXXBoolLiteralExpr::Create(context, false, context.BoolTy, function->getLocation());
    function->addAttr(clang::EnableIfAttr::CreateImplicit(context, never, "it is for the device"));
}

}  // namespace davsim::cc
