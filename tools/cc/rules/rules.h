// What the vendor's compiler refuses in device code, though Clang could compile it. See docs/device-code.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class CodeGenerator;
class DiagnosticsEngine;
class Preprocessor;
}  // namespace clang
namespace llvm {
class AllocaInst;
class DILocation;
class Function;
}  // namespace llvm

namespace davsim::cc {

// Reports, as Clang's own diagnostics, what is wrong in the user's code that the generated kernels reach.
void check_device_code(clang::CodeGenerator& generator, bool simt_kernels);

// Reports a tiling key for which the kernels have no branch.
void check_tiling_keys(clang::CodeGenerator& generator, clang::Preprocessor& preprocessor);

struct FrameError {
    const llvm::DILocation* location;  // of the largest variable, or null
    std::string message;
};

// Takes a device copy after optimisation, when only the variables that need memory are left.
std::optional<FrameError> check_frame(const llvm::Function& function);

// The most bytes of these variables that are alive at once.
uint64_t fullest_frame_bytes(const llvm::Function& function, const std::vector<const llvm::AllocaInst*>& variables);

// Has errors about missing names and headers followed by a note on what davsim lacks, and on what to do.
void explain_missing_names(clang::DiagnosticsEngine& diagnostics);

}  // namespace davsim::cc
