// How host code starts a kernel. `k<<<blocks, l2, stream>>>(x)` becomes `configure_launch(...) ? void() : k(x)`, and
// the compiler replaces k's host body with a call of davsim_launch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "davsim/threads.h"

namespace davsim {

// Raised whenever compiled kernels may use something that an older runtime lacks.
inline constexpr uint32_t kAbiVersion = 6;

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
    // From version 4.
    const isa::ThreadFunction* threads = nullptr;  // in place of the entries, for a kernel that is SIMT code as a whole
    uint32_t static_ub_bytes = 0;                  // dynamic UB starts there
};

// If not, its arguments may point into its launcher's frame, and so it cannot wait in a queue.
constexpr bool packs_whole_arguments(const Kernel& kernel) { return kernel.abi_version >= 3; }
constexpr bool is_unmixed(const Kernel& kernel) { return kernel.abi_version >= 3 && kernel.unmixed; }
constexpr bool is_in_batch_mode(const Kernel& kernel) { return kernel.abi_version >= 3 && kernel.batch_mode; }
constexpr uint32_t released_ub_bytes(const Kernel& kernel) {
    return kernel.abi_version >= 3 ? kernel.released_ub_bytes : 0;
}
constexpr const isa::ThreadFunction* threads_of(const Kernel& kernel) {
    return kernel.abi_version >= 4 ? kernel.threads : nullptr;
}
constexpr uint32_t static_ub_bytes(const Kernel& kernel) {
    return kernel.abi_version >= 4 ? kernel.static_ub_bytes : 0;
}

}  // namespace davsim

extern "C" {
// Launches nest, as when an argument's expression launches a kernel, so each thread keeps a stack of these.
void davsim_push_launch(int64_t blocks, void* stream, const char* file, uint32_t line);
// Queues the kernel, with the launch that was pushed last.
void davsim_launch(const davsim::Kernel* kernel, const void* arguments);
}

namespace davsim {

// Of a number, or of a dim3.
template <typename Size>
isa::LaunchShape::Size launch_size(const Size& size) {
    if constexpr (std::is_convertible_v<Size, int64_t>) {
        return {static_cast<int64_t>(size), 1, 1};
    } else {
        return {size.x, size.y, size.z};
    }
}

// The second operand is an L2 descriptor, which changes nothing, or a size of dynamic UB, or a SIMT kernel's threads.
template <typename Grid, typename Second = std::nullptr_t>
bool configure_launch(const char* file, uint32_t line, const Grid& grid, [[maybe_unused]] Second second = {},
                      void* stream = nullptr) {
    isa::LaunchShape shape;
    shape.grid = launch_size(grid);
    if constexpr (std::is_convertible_v<Second, int64_t>) {
        shape.ub_bytes = second;
        shape.has_ub_bytes = shape.ub_bytes_may_be_threads = true;
    } else if constexpr (std::is_class_v<Second>) {
        shape.threads = launch_size(second);
        shape.has_threads = true;
    }
    davsim_shape_launch(&shape);
    davsim_push_launch(shape.grid.x, stream, file, line);
    return false;
}

// Only a SIMT launch has four operands.
template <typename Grid, typename Threads>
bool configure_launch(const char* file, uint32_t line, const Grid& grid, const Threads& threads, int64_t ub_bytes,
                      void* stream) {
    const isa::LaunchShape shape{launch_size(grid), launch_size(threads), ub_bytes, true, true, false};
    davsim_shape_launch(&shape);
    davsim_push_launch(shape.grid.x, stream, file, line);
    return false;
}

// A number in third place is a size of dynamic UB, or 0 for the default stream.
template <typename Grid, typename Second, typename Bytes, typename = std::enable_if_t<std::is_integral_v<Bytes>>>
bool configure_launch(const char* file, uint32_t line, const Grid& grid, Second second, [[maybe_unused]] Bytes third) {
    if constexpr (std::is_convertible_v<Second, int64_t> || std::is_class_v<Second>) {
        if (third != 0) return configure_launch(file, line, grid, second, third, nullptr);
    }
    return configure_launch(file, line, grid, second);
}

}  // namespace davsim
