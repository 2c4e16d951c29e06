// Notes each path that a build looks at, found or not, for --list-inputs.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <string>

namespace davsim::cc {

// The real file system, which notes what it is asked about.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched_files();

// For what another program reads.
void note_input(const std::string& path);

// Notes each place where the linker may look for a library of its command line.
void note_library_search(llvm::ArrayRef<const char*> link);

// `file` holds the linker's dependency file, if the linker ran, and gets the whole list in its place.
void write_input_list(const std::string& file, llvm::ArrayRef<const char*> temporary_files);

}  // namespace davsim::cc
