#include "tools/cc/parse_action.h"

#include <clang/AST/DeclCXX.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Module.h>

#include "tools/cc/operator/scan.h"
#include "tools/cc/pass/interceptors.h"
#include "tools/cc/rules/rules.h"
#include "tools/cc/source/dump_switch.h"
#include "tools/cc/source/kernel_type.h"
#include "tools/cc/source/library_calls.h"
#include "tools/cc/source/narrowed_constants.h"
#include "tools/cc/source/tiling_parameter.h"

namespace davsim::cc {
namespace {

class HostConsumer : public clang::MultiplexConsumer {
public:
    HostConsumer(std::vector<std::unique_ptr<clang::ASTConsumer>> consumers, const llvm::StringSet<>& simt_names)
        : MultiplexConsumer(std::move(consumers)), simt_names_(simt_names) {}

    // Constructors and destructors stay, since the host runs those of global variables.
    bool shouldSkipFunctionBody(clang::Decl* declaration) override {
        const clang::FunctionDecl& function = *declaration->getAsFunction();
        return is_device_only(function) && !llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function);
    }

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (clang::Decl* declaration : group) disable_simt_overloads(*declaration, simt_names_);
        return MultiplexConsumer::HandleTopLevelDecl(group);
    }

private:
    const llvm::StringSet<>& simt_names_;
};

}  // namespace

ResumableAction::Consumer ParseAction::make_consumer(clang::CompilerInstance& compiler, llvm::StringRef file) {
    watch_side_names(compiler.getPreprocessor(), side_names_);
    // After an error, the whole source is parsed again.
    if (!earlier_notes()) explain_missing_names(compiler.getDiagnostics());
    compiler.getCodeGenOpts().ClearASTBeforeBackend = false;  // it is read afterwards
    return make_generator(compiler, file);
}

// Later, errors could no longer be printed with their lines.
void ParseAction::ExecuteAction() {
    EmitLLVMOnlyAction::ExecuteAction();
    clang::CompilerInstance& compiler = getCompilerInstance();
    sides_ = compare_sides(compiler.getSema(), side_names_, earlier_notes().has_value());
    sides_.differ |= earlier_notes() && earlier_notes()->sides_differ;
    if (compiler.getDiagnostics().hasErrorOccurred() || !sides_.twins.empty()) return;
    check_device_code(*getCodeGenerator(),
                      compiler.getPreprocessor().isMacroDefined(llvm::StringRef(kSimtKernelsFlag).substr(2)));
    hosts_simt_names_ = simt_names_in_host_code(*getCodeGenerator());
    signatures_ = read_signatures(compiler, *getCodeGenerator());
    if (compiler.getDiagnostics().hasErrorOccurred()) return;
    describe_tiling_parameters(*getCodeGenerator(), signatures_);
    if (is_first_) check_tiling_keys(*getCodeGenerator(), compiler.getPreprocessor());
    record_narrowed_constants(*getCodeGenerator());
    read_dump_switch(compiler.getPreprocessor(), *getCodeGenerator()->GetModule());
    intercept_library_calls(*getCodeGenerator()->GetModule(), read_library_calls(*getCodeGenerator()));
}

std::optional<SourceNotes> ParseAction::take_notes() {
    clang::CompilerInstance& compiler = getCompilerInstance();
    const Sides sides = compare_sides(compiler.getSema(), side_names_, /*is_resumed=*/false);
    if (!sides.twins.empty()) return std::nullopt;
    std::vector<std::string> names(std::begin(kTilingMacros), std::end(kTilingMacros));
    names.emplace_back(kRatioMacro);
    for (const Core core : {Core::Vector, Core::Cube}) {
        for (const llvm::StringRef flag : core_macros(core)) names.emplace_back(flag.substr(2));
    }
    const clang::IdentifierTable& spelt = compiler.getPreprocessor().getIdentifierTable();
    std::erase_if(names, [&](const std::string& name) { return spelt.find(name) == spelt.end(); });
    return SourceNotes{std::move(names), sides.differ};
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
    const auto is_missed = [&](llvm::StringRef macro) {
        const auto name = names.find(macro);
        return name != names.end() && preprocessor.getMacroInfo(name->second) == nullptr;
    };
    misses_ratio_ = is_missed(kRatioMacro);
    const clang::MacroInfo* type_by_key = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("KERNEL_TASK_TYPE"));
    needs_scan_ = llvm::any_of(kTilingMacros, is_missed) || (type_by_key != nullptr && type_by_key->isUsed());
    EmitLLVMOnlyAction::EndSourceFileAction();
}

ResumableAction::Consumer HostParseAction::make_consumer(clang::CompilerInstance& compiler, llvm::StringRef file) {
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    compiler.getCodeGenOpts().ClearASTBeforeBackend = false;  // it is read afterwards
    return std::make_unique<HostConsumer>(alone(make_generator(compiler, file)), simt_names_);
}

void HostParseAction::ExecuteAction() {
    EmitLLVMOnlyAction::ExecuteAction();
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred()) return;
    clang::CodeGenerator& generator = *getCodeGenerator();
    for (llvm::Function& code : *generator.GetModule()) {
        const auto* function =
            llvm::dyn_cast_or_null<clang::FunctionDecl>(generator.GetDeclForMangledName(code.getName()));
        const clang::FunctionDecl* definition = function != nullptr ? function->getDefinition() : nullptr;
        if (definition == nullptr || !definition->hasSkippedBody()) continue;
        const clang::PresumedLoc at =
            getCompilerInstance().getSourceManager().getPresumedLoc(definition->getLocation());
        code.addFnAttr(kSkipped, std::string(at.getFilename()) + ":" + std::to_string(at.getLine()));
    }
}

}  // namespace davsim::cc
