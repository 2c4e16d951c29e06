// How host code starts a kernel. `k<<<blocks, l2, stream>>>(x)` becomes `configure_launch(...) ? void() : k(x)`, and
// the compiler replaces k's host body with a call of davsim_launch.
#pragma once

#include <cstddef>
#include <cstdint>

#include "davsim/site.h"

namespace davsim {

// Raised whenever compiled kernels may use something that an older runtime lacks.
inline constexpr uint32_t kAbiVersion = 3;

// The compiler emits one for each kernel. Later versions may only add fields at the end.
struct Kernel {
    uint32_t abi_version;
    const char* name;
    const isa::Site* site;  // its definition
    // Each runs one block on a core of its type, and is null if the kernel uses none.
    void (*vector_entry)(const void* arguments);
    void (*cube_entry)(const void* arguments) = nullptr;
    uint32_t vectors_per_block = 1;
    // Each is "bundled", the folder of the user's own copy, or empty if the source does not include it.
    const char* pto = "";
    const char* ascend_c = "";
    // From version 3.
    uint64_t argument_bytes = 0;
    bool unmixed = false;            // declared __vector__ or __cube__, and not with __mix__
    bool batch_mode = false;         // __schedmode__(1)
    uint32_t released_ub_bytes = 0;  // of the reserve at the top of UB
};

// If not, its arguments may point into its launcher's frame, and so it cannot wait in a queue.
constexpr bool packs_whole_arguments(const Kernel& kernel) { return kernel.abi_version >= 3; }
constexpr bool is_unmixed(const Kernel& kernel) { return kernel.abi_version >= 3 && kernel.unmixed; }
constexpr bool is_in_batch_mode(const Kernel& kernel) { return kernel.abi_version >= 3 && kernel.batch_mode; }
constexpr uint32_t released_ub_bytes(const Kernel& kernel) {
    return kernel.abi_version >= 3 ? kernel.released_ub_bytes : 0;
}

}  // namespace davsim

extern "C" {
// Launches nest, as when an argument's expression launches a kernel, so each thread keeps a stack of these.
void davsim_push_launch(int64_t blocks, void* stream, const char* file, uint32_t line);
// Queues the kernel, with the launch that was pushed last.
void davsim_launch(const davsim::Kernel* kernel, const void* arguments);
}

namespace davsim {

// The second operand is an L2 descriptor or a size of dynamic UB; neither changes what a core does.
template <typename Reserved = std::nullptr_t>
bool configure_launch(const char* file, uint32_t line, int64_t blocks, Reserved = {}, void* stream = nullptr) {
    davsim_push_launch(blocks, stream, file, line);
    return false;
}

// Only a SIMT launch has four operands.
template <typename Grid, typename Threads, typename Bytes, typename Stream>
bool configure_launch(const char*, uint32_t, Grid, Threads, Bytes, Stream)
    __attribute__((unavailable("davsim does not simulate SIMT code")));

}  // namespace davsim
