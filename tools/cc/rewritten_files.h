// The file system as Clang sees it while it compiles a kernel: each file is rewritten as it is read. Unlike a
// preprocessed copy, this keeps file names, macro notes and dependency files true.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <string>

#include "tools/cc/inputs.h"
#include "tools/cc/source/twins.h"

namespace davsim::cc {

class RewrittenFiles : public llvm::vfs::ProxyFileSystem {
public:
    explicit RewrittenFiles(Twins twins = {}) : ProxyFileSystem(watched_files()), twins_(std::move(twins)) {}

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

    // The new text of each file read so far that rewriting changed.
    const std::map<std::string, std::string>& changed() const { return changed_; }

private:
    Twins twins_;
    std::map<std::string, std::string> changed_;
};

}  // namespace davsim::cc
