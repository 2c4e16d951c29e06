// The steps that turn SIMT code into the threads of davsim/threads.h.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "davsim/threads.h"
#include "tools/cc/pass/steps.h"

namespace davsim::cc {

// The marker of language/simt.h, and the places of its operands.
inline constexpr const char* kStartThreads = "davsim_start_threads";
enum StartOperand : unsigned { kStartedEntry = 1, kStartedFunction, kStartedThreads };

inline constexpr const char* kThreadState = "davsim_thread";

// The attribute of a copy that a thread starts in: a kernel, or what unpacks the arguments of a SIMT function.
inline constexpr const char* kThreadEntry = "davsim.thread_entry";
// The attributes of its parameters that lead to GM, and to a copy of the launch's arguments.
inline constexpr const char* kLeadsToGm = "davsim.gm";
inline constexpr const char* kLeadsToArguments = "davsim.arguments";

// thread_copies.cpp. Copies `roots`, and the SIMT functions that the device copies `starters` start.
std::vector<std::string> make_thread_copies(std::vector<llvm::Function*> roots,
                                            const std::vector<llvm::Function*>& starters, Pipeline& pipeline);
// The entries of the threads that `starter` starts. Each is then its own, since on-chip arrays get places by kernel.
std::vector<llvm::Function*> claim_thread_entries(llvm::Function& starter);
// Where the SIMT function or the kernel behind an entry is defined, or null.
const llvm::DILocation* definition_of(const llvm::Function& entry);

// thread_arithmetic.cpp. The first takes a copy as Clang made it, and the second one whose work is counted.
void saturate_conversions(llvm::Function& function);
void settle_floats(llvm::Function& function);

// thread_memory.cpp. The first takes a copy as Clang made it, and the last one whose work is counted.
void narrow_element_accesses(llvm::Function& function);
void route_thread_accesses(llvm::Function& function);
void complete_thread_accesses(llvm::Function& function);
// UB, GM, Local, or Unknown if only the run can tell.
isa::Space space_in_thread(const llvm::Value* pointer);

// thread_registers.cpp
// An argument of the launch or a built-in variable, which a thread can read again at no cost in registers.
bool is_launch_constant(const llvm::Value& value);
// For each block, the most 32-bit values that are live at once.
llvm::DenseMap<const llvm::BasicBlock*, uint32_t> count_live_registers(llvm::Function& function);
uint32_t count_stack_bytes(llvm::Function& function);

// thread_work.cpp. Each block's isa::ThreadStep. It needs loops in LLVM's simplified form.
struct Steps {
    std::vector<std::pair<llvm::BasicBlock*, llvm::Constant*>> blocks;
    uint32_t live_registers = 0;  // in the fullest
};
Steps describe_steps(llvm::Function& function, Sites& sites);

// thread_lowering.cpp. Those that give a bool give false after printing an error.
bool instrument_threads(llvm::Function& function, const DeviceOptions& options, Pipeline& pipeline, Sites& sites);
void mark_kernel_entry(llvm::Function& copy, const Signature& signature);
// Makes an isa::ThreadFunction that runs `entry`, which is the instrumented `copy` or calls it.
llvm::Constant* describe_threads(llvm::Function& entry, const llvm::Function& copy, Sites& sites);
// The most threads that a block of it may have.
uint32_t most_threads_of(const llvm::Function& entry);
// Scalar code has no thread, but it has blockIdx and gridDim. This takes a copy whose calls are inlined.
void read_block_place_from_registers(llvm::Function& function);
// For scalar code, once the entries that it has claimed are instrumented.
void start_threads(llvm::Function& starter, Sites& sites);
bool check_scalar_code(llvm::Function& function);

}  // namespace davsim::cc
