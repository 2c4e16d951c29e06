// What a preamble took from the file system, and whether it would take the same now.
#pragma once

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <map>

#include "tools/cc/preamble/preamble.h"

namespace davsim::cc {

// Keeps the first answer for each path.
class LookupRecorder : public llvm::vfs::ProxyFileSystem {
public:
    using ProxyFileSystem::ProxyFileSystem;

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
    bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

    const std::vector<PathLookup>& lookups() const { return lookups_; }

private:
    void note(const std::string& path, const llvm::ErrorOr<llvm::vfs::Status>& answer);

    std::vector<PathLookup> lookups_;
    llvm::StringSet<> paths_;
    std::map<llvm::sys::fs::UniqueID, size_t> first_aliases_;
};

ReadText describe_text(llvm::StringRef name, llvm::StringRef text, bool is_whole);

// It asks `files` all that the preamble did, so --list-inputs hears of it too. Adds to the preamble's lessons.
bool still_holds(Preamble& preamble, const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files);

}  // namespace davsim::cc
