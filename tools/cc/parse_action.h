// Clang's actions that make IR, with what kernel sources need besides.
#pragma once

#include "tools/cc/preamble/resumable_action.h"
#include "tools/cc/source/sides.h"
#include "tools/cc/source/signatures.h"
#include "tools/cc/source/simt_overloads.h"

namespace davsim::cc {

// For one type of core.
class ParseAction : public ResumableAction {
public:
    ParseAction(llvm::LLVMContext* context, bool is_first) : ResumableAction(context), is_first_(is_first) {}

    // Afterwards: whether the source asked which core type it is for.
    bool depends_on_core() const { return depends_on_core_; }
    const std::vector<std::string>& files() const { return files_; }
    // Afterwards: whether it asked for kRatioMacro, and found none.
    bool misses_ratio() const { return misses_ratio_; }
    // Afterwards: whether it uses macros that mean something only after scan_source.
    bool needs_scan() const { return needs_scan_; }
    const Sides& sides() const { return sides_; }
    const llvm::StringSet<>& hosts_simt_names() const { return hosts_simt_names_; }
    Signatures take_signatures() { return std::move(signatures_); }

    std::optional<SourceNotes> take_notes() override;

private:
    Consumer make_consumer(clang::CompilerInstance& compiler, llvm::StringRef file) override;
    void ExecuteAction() override;
    void EndSourceFileAction() override;

    bool is_first_;
    bool depends_on_core_ = false;
    std::vector<std::string> files_;  // all that were read, sorted
    bool misses_ratio_ = false;
    bool needs_scan_ = false;
    Signatures signatures_;
    SideNames side_names_;
    Sides sides_;
    llvm::StringSet<> hosts_simt_names_;
};

// For the host. It leaves device functions without their bodies, and gives them the attribute kSkipped.
class HostParseAction : public ResumableAction {
public:
    HostParseAction(llvm::LLVMContext* context, const llvm::StringSet<>& simt_names)
        : ResumableAction(context), simt_names_(simt_names) {}

private:
    Consumer make_consumer(clang::CompilerInstance& compiler, llvm::StringRef file) override;
    void ExecuteAction() override;

    const llvm::StringSet<>& simt_names_;
};

}  // namespace davsim::cc
