// The steps of lowering, in the order that lower.cpp takes them.
#pragma once

#include <llvm/IR/Function.h>

#include <functional>
#include <vector>

#include "tools/cc/pass/pipeline.h"
#include "tools/cc/pass/runtime_calls.h"
#include "tools/cc/pass/sites.h"
#include "tools/cc/source/kernel_type.h"
#include "tools/cc/source/libraries.h"
#include "tools/cc/source/signatures.h"

namespace davsim::cc {

// The annotations of qualifiers.h, which become function attributes.
inline constexpr const char* kDevice = "davsim.device";
inline constexpr const char* kHost = "davsim.host";
inline constexpr const char* kKernel = "davsim.kernel";
inline constexpr const char* kBatchMode = "davsim.batch_mode";
inline constexpr const char* kAccessor = "davsim.accessor";
inline constexpr const char* kVectorFunction = "davsim.vector_function";
inline constexpr const char* kVectorCallee = "davsim.vector_callee";
inline constexpr const char* kUnfused = "davsim.unfused";
inline constexpr const char* kSimtFunction = "davsim.simt_function";
inline constexpr const char* kSimtCallee = "davsim.simt_callee";
// These have numbers as their values.
inline constexpr const char* kMostThreads = "davsim.most_threads";
inline constexpr const char* kMostRegisters = "davsim.most_registers";
inline constexpr const char* kWorkKind = "davsim.work";
inline constexpr const char* kWorkCount = "davsim.work_count";

// annotations.cpp. False after printing errors.
bool read_annotations(llvm::Module& module);
std::optional<KernelType> declared_type(const llvm::Function& kernel);

// For a further set of copies, apart from those that run on the chip.
struct CopyVariant {
    std::string suffix;                            // of their names
    std::function<void(llvm::Function&)> prepare;  // sees each copy as Clang made it
    bool is_for_threads = false;
};

inline constexpr const char* kThreadSuffix = ".simt";

// device_copies.cpp. Copies `roots` and all that they reach, and inlines every call that can be. It gives the names of
// the copies of the roots and of the functions that are still called.
std::vector<std::string> make_device_copies(const std::vector<llvm::Function*>& roots, Core core, bool auto_sync,
                                            Pipeline& pipeline, const CopyVariant& variant = {});
std::string name_of_copy(const llvm::GlobalValue& original, Core core);
// Moves the named copies, with the variables that they use, from a parse for another core type.
void import_device_copies(llvm::Module& module, std::unique_ptr<llvm::Module> source,
                          const std::vector<std::string>& names);

// accessors.cpp
void mark_accessor_pointers(llvm::Function& accessor);
bool is_accessor_marker(const llvm::Value& value);
void remove_accessor_markers(llvm::Function& function);

// inference.cpp. Takes a kernel's copies, either of which may be null.
KernelType infer_type(llvm::Function* as_vector, llvm::Function* as_cube);

// loop_counters.cpp
void supply_loop_counters(llvm::Module& module);

// guards.cpp. Puts findings in place of what would crash the host.
void guard_dead_ends(llvm::Function& function);
void guard_operations(llvm::Function& function);
// What the host's stack and registers happen to hold would differ from run to run.
void zero_unset_values(llvm::Function& function);

// scalar_buffer.cpp
void tell_null_from_scalar_buffer(llvm::Function& function);

// memory.cpp
// It shares the memories with the `threads` that it starts, and gets this attribute: where its dynamic UB begins.
inline constexpr const char* kStaticUbBytes = "davsim.static_ub_bytes";
void place_on_chip_arrays(llvm::Function& function, llvm::ArrayRef<llvm::Function*> threads = {});
void route_device_accesses(llvm::Function& function);
void route_unknown_accesses(llvm::Function& function);
void localise_globals(llvm::Function& function);
// Those that are not constant, and of which a core gets no copy.
std::vector<llvm::Instruction*> uses_of_shared_globals(llvm::Function& function);

// calls.cpp
// False after printing errors.
bool check_calls(llvm::Function& function);
void bracket_calls(llvm::Function& function);

// polling.cpp. It gives the loops that wait this attribute.
inline constexpr const char* kWaitingLoop = "davsim.loop.waits";
void mark_polls(llvm::Function& function);

// progress.cpp. For a kernel or a thread's entry: any other function may be called for ever, with fresh records.
void report_progress(llvm::Function& function);

// state_notes.cpp. The first takes a copy that nothing has been inlined into yet, and the name of its original.
void note_mask_arguments(llvm::Function& function, llvm::StringRef symbol);
void note_register_uses(llvm::Function& function);

// round_notes.cpp
void note_rounds(llvm::Function& function);

// fusion.cpp. The first gives the calls that begin such functions, and must precede the routing of unknown accesses.
std::vector<llvm::CallBase*> find_fusible_functions(llvm::Function& function);
void mark_fusible_functions(llvm::ArrayRef<llvm::CallBase*> begins);

// metering.cpp
void count_scalar_ops(llvm::Function& function);
void meter_loops(llvm::Function& function);

// shadow.cpp. The first copies the kernels among `roots` again, and the second makes such a copy the shadow of the
// kernel's own, once that is complete.
std::vector<std::string> make_shadow_copies(std::vector<llvm::Function*> roots, Core core, const Libraries& libraries,
                                            Pipeline& pipeline);
void attach_shadow(llvm::Function& kernel, const Signature& signature, Pipeline& pipeline, Sites& sites);
void drop_shadow_copies(llvm::Module& module);

// stubs.cpp. Gives `kernel` a host body that launches its device copies, a launcher and a record in the manifest.
void make_host_side(llvm::Function& kernel, KernelType type, const Signature& signature, const DeviceOptions& options,
                    Sites& sites);

// host_code.cpp. What only kernels used is of no use to the host, and may mention symbols that only the device has.
void drop_unused_originals(llvm::Module& module);

}  // namespace davsim::cc
