// Clang's action that makes IR, with what kernel sources need besides.
#pragma once

#include <clang/CodeGen/CodeGenAction.h>

#include "tools/cc/source/signatures.h"

namespace davsim::cc {

class ParseAction : public clang::EmitLLVMOnlyAction {
public:
    using EmitLLVMOnlyAction::EmitLLVMOnlyAction;

    // Afterwards: whether the source asked which core type it is for.
    bool depends_on_core() const { return depends_on_core_; }
    const std::vector<std::string>& files() const { return files_; }
    // Afterwards: whether it asked for kRatioMacro, and found none.
    bool misses_ratio() const { return misses_ratio_; }
    Signatures take_signatures() { return std::move(signatures_); }

private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef file) override;
    void ExecuteAction() override;
    void EndSourceFileAction() override;

    bool depends_on_core_ = false;
    std::vector<std::string> files_;  // all that were read, sorted
    bool misses_ratio_ = false;
    Signatures signatures_;
};

}  // namespace davsim::cc
