#include "tools/cc/source/signatures.h"

#include <clang/AST/ASTContext.h>
#include <clang/CodeGen/CGFunctionInfo.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

#include "tools/cc/source/parameters.h"
#include "tools/cc/source/sides.h"

namespace davsim::cc {
namespace {

using clang::CodeGen::ABIArgInfo;

void report(const clang::Decl& at, llvm::StringRef message) {
    clang::DiagnosticsEngine& diagnostics = at.getASTContext().getDiagnostics();
    diagnostics.Report(at.getLocation(), diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << message;
}

// False for the ways of passing that neither x86-64 nor AArch64 uses for C++.
bool add_pieces(unsigned parameter, const ABIArgInfo& passing, const llvm::DataLayout& layout,
                std::vector<Piece>& pieces) {
    if (passing.isIgnore()) return true;
    if (passing.getPaddingType() != nullptr) return false;
    if (passing.isIndirect()) {
        pieces.push_back({parameter, 0, /*by_address=*/true});
        return true;
    }
    if (!passing.isDirect() && !passing.isExtend()) return false;
    auto* parts = llvm::dyn_cast<llvm::StructType>(passing.getCoerceToType());
    if (parts != nullptr && passing.isDirect() && passing.getCanBeFlattened()) {
        for (const llvm::TypeSize offset : layout.getStructLayout(parts)->getMemberOffsets())
            pieces.push_back({parameter, passing.getDirectOffset() + offset.getFixedValue()});
    } else {
        pieces.push_back({parameter, passing.getDirectOffset()});
    }
    return true;
}

Signature read_signature(const clang::FunctionDecl& kernel, const llvm::Function& code,
                         clang::CodeGenerator& generator) {
    const clang::ASTContext& context = kernel.getASTContext();
    const clang::CodeGen::CGFunctionInfo& call = clang::CodeGen::arrangeFreeFunctionType(
        generator.CGM(), context.getCanonicalType(kernel.getType()).castAs<clang::FunctionProtoType>());
    Signature signature;
    for (unsigned index = 0; index < kernel.getNumParams(); ++index) {
        const clang::ParmVarDecl& parameter = *kernel.getParamDecl(index);
        if (parameter.getType()->isReferenceType()) {
            report(parameter, "a kernel's parameter cannot be a reference; pass a value or a __gm__ pointer");
        } else if (!add_pieces(index, call.arguments()[index].info, code.getDataLayout(), signature.pieces)) {
            report(parameter, "davsim cannot pass a parameter of this type to a kernel");
        }
        signature.parameters.push_back(describe_parameter(parameter));
        signature.alignment =
            std::max<uint64_t>(signature.alignment, context.getTypeAlignInChars(parameter.getType()).getQuantity());
    }
    return signature;
}

// Static kernels of one name may come from several sources, or from one that is compiled with several sets of macros.
std::string tag_of_object(clang::CompilerInstance& compiler) {
    std::string identity = std::filesystem::absolute(compiler.getFrontendOpts().Inputs.front().getFile().str());
    for (const auto& [macro, undefined] : compiler.getPreprocessorOpts().Macros)
        identity += (undefined ? " -U" : " -D") + macro;
    return llvm::utohexstr(llvm::xxh3_64bits(identity));
}

}  // namespace

std::vector<Piece> pieces_of(const clang::CodeGen::CGFunctionInfo& call, const llvm::DataLayout& layout) {
    std::vector<Piece> pieces;
    for (unsigned index = 0; index < call.arg_size(); ++index) {
        if (!add_pieces(index, call.arguments()[index].info, layout, pieces)) return {};
    }
    return pieces;
}

Signatures read_signatures(clang::CompilerInstance& compiler, clang::CodeGenerator& generator) {
    Signatures signatures;
    for (const llvm::Function& code : *generator.GetModule()) {
        if (code.isDeclaration()) continue;
        const auto* kernel =
            llvm::dyn_cast_or_null<clang::FunctionDecl>(generator.GetDeclForMangledName(code.getName()));
        if (kernel == nullptr || !has_annotation(*kernel->getMostRecentDecl(), "davsim.kernel")) continue;
        if (kernel->isVariadic() || kernel->isCXXInstanceMember()) {
            report(*kernel, "a __global__ function can be neither variadic nor a non-static member");
            continue;
        }
        Signature& signature = signatures[code.getName().str()] = read_signature(*kernel, code, generator);
        signature.launcher = "davsim_launcher_" + code.getName().str();
        if (code.hasLocalLinkage()) signature.launcher += "_" + tag_of_object(compiler);
    }
    return signatures;
}

}  // namespace davsim::cc
