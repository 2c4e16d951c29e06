// The steps of lowering, in the order that lower.cpp takes them.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Function.h>

#include <vector>

#include "tools/cc/pass/pipeline.h"
#include "tools/cc/pass/runtime_calls.h"
#include "tools/cc/pass/sites.h"

namespace davsim::cc {

// The annotations of qualifiers.h, which become function attributes.
inline constexpr const char* kDevice = "davsim.device";
inline constexpr const char* kKernel = "davsim.kernel";
inline constexpr const char* kVectorCore = "davsim.vector";
inline constexpr const char* kCubeCore = "davsim.cube";
inline constexpr const char* kMixedCores = "davsim.mix";
inline constexpr const char* kVectorFunction = "davsim.vector_function";
inline constexpr const char* kSimt = "davsim.simt";

// device_copies.cpp. Copies `roots` and all that they reach, and inlines every call that can be. The result maps each
// original to its copy, for the roots and for the functions that are still called.
llvm::MapVector<llvm::Function*, llvm::Function*> make_device_copies(const std::vector<llvm::Function*>& roots,
                                                                     Pipeline& pipeline);

// guards.cpp. Puts findings in place of what would crash the host.
void guard_dead_ends(llvm::Function& function);
void guard_operations(llvm::Function& function);

// memory.cpp
void place_on_chip_arrays(llvm::Function& function);
void route_device_accesses(llvm::Function& function);
void route_unknown_accesses(llvm::Function& function);
void localise_globals(llvm::Function& function);

// metering.cpp
void count_scalar_ops(llvm::Function& function);
void meter_loops(llvm::Function& function);

// stubs.cpp. Gives `kernel` a host body that launches `device_copy`.
void make_launch_stub(llvm::Function& kernel, llvm::Function& device_copy, Sites& sites);

}  // namespace davsim::cc
