// An action that makes IR, and whose parse can be saved as a preamble and go on from one.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/CodeGen/CodeGenAction.h>

#include <functional>
#include <optional>

#include "tools/cc/preamble/preamble.h"

namespace davsim::cc {

class ResumableAction : public clang::EmitLLVMOnlyAction {
public:
    using EmitLLVMOnlyAction::EmitLLVMOnlyAction;
    using Consumer = std::unique_ptr<clang::ASTConsumer>;

    // `wrap` is called once there is a preprocessor, and before anything is read.
    void wrap_consumer(std::function<Consumer(Consumer)> wrap) { wrap_ = std::move(wrap); }

    // At the end of the preamble. Nothing, if no parse can go on from here.
    virtual std::optional<SourceNotes> take_notes() { return SourceNotes{}; }
    // Ahead of a parse that goes on from there.
    void resume_with(const SourceNotes& notes) { earlier_notes_ = notes; }

protected:
    virtual Consumer make_consumer(clang::CompilerInstance& compiler, llvm::StringRef file) = 0;
    Consumer make_generator(clang::CompilerInstance& compiler, llvm::StringRef file) {
        return EmitLLVMOnlyAction::CreateASTConsumer(compiler, file);
    }
    // Nothing in a parse of the whole source.
    const std::optional<SourceNotes>& earlier_notes() const { return earlier_notes_; }

private:
    Consumer CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef file) final {
        Consumer consumer = make_consumer(compiler, file);
        return wrap_ ? wrap_(std::move(consumer)) : std::move(consumer);
    }

    std::function<Consumer(Consumer)> wrap_;
    std::optional<SourceNotes> earlier_notes_;
};

// For a MultiplexConsumer.
inline std::vector<ResumableAction::Consumer> alone(ResumableAction::Consumer consumer) {
    std::vector<ResumableAction::Consumer> consumers;
    consumers.push_back(std::move(consumer));
    return consumers;
}

}  // namespace davsim::cc
