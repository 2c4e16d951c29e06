// What only Clang's syntax tree knows about a kernel: its parameters' types, and how the host's ABI passes them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/binary/kernel_binary.h"

namespace clang {
class CodeGenerator;
class CompilerInstance;
namespace CodeGen {
class CGFunctionInfo;
}
}  // namespace clang

namespace llvm {
class DataLayout;
}

namespace davsim::cc {

// Where one argument of the function in the IR comes from. A parameter may have none, one or several.
struct Piece {
    unsigned parameter = 0;
    uint64_t offset = 0;
    bool by_address = false;
};

// Of any function, without the pointer to its result. None if a parameter travels in a way that davsim does not know.
std::vector<Piece> pieces_of(const clang::CodeGen::CGFunctionInfo& call, const llvm::DataLayout& layout);

struct Signature {
    std::vector<binary::Parameter> parameters;
    std::vector<Piece> pieces;
    uint64_t alignment = 1;  // enough for every parameter
    std::string launcher;
};

// By the kernel's name in the IR.
using Signatures = std::map<std::string, Signature>;

// Of the kernels that `generator` has emitted. It reports parameters that no launch can pass as errors.
Signatures read_signatures(clang::CompilerInstance& compiler, clang::CodeGenerator& generator);

}  // namespace davsim::cc
