// `davsim editor`: tells clangd to read the sources under the current folder as this compiler does.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "tools/cc/flags.h"

namespace davsim::cc {

inline constexpr const char* kEditorHelp = R"(Usage: davsim editor [FLAGS]

Sets up clangd for the kernel sources in this folder and below it, by adding a section to the file .clangd.
The rest of that file stays as it is. FLAGS are those of `davsim cc` that no compile_commands.json has:

  -I FOLDER, -D MACRO, -std=c++20
  --cce-aicore-arch=dav-c310-cube  show what a cube core compiles, and not a vector core
  -xc++ SOURCES                    these are plain host code

Examples:
  davsim editor
  davsim editor -Iinclude -DTILE=128 -xc++ main.cpp
)";

// `job` is the -cc1 command line of an empty source, which shows where the compiler searches for headers.
void set_up_editor(llvm::ArrayRef<const char*> job, const Flags& flags);

}  // namespace davsim::cc
