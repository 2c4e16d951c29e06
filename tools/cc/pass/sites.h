// Turns debug locations into isa::Site constants, which outlive the debug information.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <string>

namespace davsim::cc {

// Absolute, so that a report means the same from any folder.
std::string path_of(const llvm::DILocation& location);

// Where a function is defined, or null.
llvm::DILocation* location_of(const llvm::Function& function);

// As Clang would, with the calls that lead there.
void print_error(const llvm::DILocation* location, const llvm::Twine& message);

class Sites {
public:
    explicit Sites(llvm::Module& module) : module_(module) {}

    // Gives every runtime call in `function` its site, if it takes one.
    void fill_in(llvm::Function& function);

    llvm::Constant* site(const llvm::DILocation* location);
    llvm::Constant* text(llvm::StringRef value);
    llvm::Constant* constant(llvm::Constant* value, llvm::StringRef name);

private:
    llvm::Module& module_;
    llvm::StringMap<llvm::Constant*> texts_;
    llvm::DenseMap<llvm::Constant*, llvm::Constant*> sites_;
};

}  // namespace davsim::cc
