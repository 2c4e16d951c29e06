// The LLVM pass: turns a module as Clang made it, before any optimisation, into host code and simulated device code.
#pragma once

namespace llvm {
class Module;
}

namespace davsim::cc {

// False, with the errors printed, if device code does what no device can.
bool lower_device_code(llvm::Module& module, bool mixed_by_default);

}  // namespace davsim::cc
