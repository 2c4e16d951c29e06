#include "tools/cc/parse_action.h"

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>

#include "tools/cc/pass/interceptors.h"
#include "tools/cc/source/kernel_type.h"
#include "tools/cc/source/library_calls.h"
#include "tools/cc/source/narrowed_constants.h"

namespace davsim::cc {
namespace {

// SIMT functions have a language of their own, and libraries define many that no kernel calls.
class SkipSimtBodies : public clang::MultiplexConsumer {
public:
    using MultiplexConsumer::MultiplexConsumer;

    bool shouldSkipFunctionBody(clang::Decl* declaration) override {
        return llvm::any_of(declaration->getAsFunction()->specific_attrs<clang::AnnotateAttr>(),
                            [](const clang::AnnotateAttr* note) { return note->getAnnotation() == "davsim.simt"; });
    }
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> ParseAction::CreateASTConsumer(clang::CompilerInstance& compiler,
                                                                   llvm::StringRef file) {
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    compiler.getCodeGenOpts().ClearASTBeforeBackend = false;  // the signatures are read afterwards
    std::vector<std::unique_ptr<clang::ASTConsumer>> generator;
    generator.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
    return std::make_unique<SkipSimtBodies>(std::move(generator));
}

// Later, errors could no longer be printed with their lines.
void ParseAction::ExecuteAction() {
    EmitLLVMOnlyAction::ExecuteAction();
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (compiler.getDiagnostics().hasErrorOccurred()) return;
    signatures_ = read_signatures(compiler, *getCodeGenerator());
    record_narrowed_constants(*getCodeGenerator());
    intercept_library_calls(*getCodeGenerator()->GetModule(), read_library_calls(*getCodeGenerator()));
}

// A macro that is defined knows whether it was used. One that is not has a name only if the source spelt it.
void ParseAction::EndSourceFileAction() {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    const clang::IdentifierTable& names = preprocessor.getIdentifierTable();
    for (const Core core : {Core::Vector, Core::Cube}) {
        for (const llvm::StringRef flag : core_macros(core)) {
            const auto name = names.find(flag.substr(2));
            if (name == names.end()) continue;
            const clang::MacroInfo* macro = preprocessor.getMacroInfo(name->second);
            depends_on_core_ |= macro == nullptr || macro->isUsed();
        }
    }
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    for (const auto& file : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
        files_.push_back(file.first.getName().str());
    llvm::sort(files_);
    const auto ratio = names.find(kRatioMacro);
    misses_ratio_ = ratio != names.end() && preprocessor.getMacroInfo(ratio->second) == nullptr;
    EmitLLVMOnlyAction::EndSourceFileAction();
}

}  // namespace davsim::cc
