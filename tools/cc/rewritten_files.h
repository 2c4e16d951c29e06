// The file system as Clang sees it while it compiles a kernel: each file is rewritten as it is read. Unlike a
// preprocessed copy, this keeps file names, macro notes and dependency files true.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <set>
#include <string>

#include "tools/cc/inputs.h"

namespace davsim::cc {

// Where declarations that need DAVSIM_DEVICE_TWIN start, in the rewritten text of each file.
using Twins = std::map<llvm::sys::fs::UniqueID, std::set<unsigned>>;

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
