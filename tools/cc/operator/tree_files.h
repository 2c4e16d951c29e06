// Finds the headers that an operator includes by where its repository's build would have put them. That build copies
// each op_kernel folder under its operator's name, beside common code from here and there.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <filesystem>
#include <vector>

namespace davsim::cc {

// The last folder on the include path. It is on no disk.
inline constexpr const char* kTreesFolder = "/<source trees>";

struct OperatorPlaces {
    std::filesystem::path folder;
    std::vector<std::filesystem::path> trees;
};

// `files`, with kTreesFolder added.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> with_trees(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                                           const OperatorPlaces& places);

}  // namespace davsim::cc
