// The LLVM pass: turns a module as Clang made it, before any optimisation, into host code and simulated device code.
#pragma once

#include <functional>
#include <memory>

#include "tools/cc/source/kernel_type.h"
#include "tools/cc/source/signatures.h"

namespace llvm {
class Module;
}

namespace davsim::cc {

// Parses the source again with the other core type's macros. It gives null after printing errors.
using OtherParse = std::function<std::unique_ptr<llvm::Module>()>;

// Whether the source declares a kernel with one cube core and one vector core, and none with two vector cores.
bool pairs_cores(const llvm::Module& module);

// `other_parse` is empty if the source never looks at those macros. False, with the errors printed, if device code
// does what no device can.
bool lower_device_code(llvm::Module& module, const Signatures& signatures, const DeviceOptions& options,
                       const OtherParse& other_parse);

// Gives `host`, which the host's own parse made, the kernels and device code of a lowered module. False after printing
// errors.
bool link_device_code(llvm::Module& host, std::unique_ptr<llvm::Module> device);

}  // namespace davsim::cc
