// The language extensions, as attributes that stock Clang accepts.
#pragma once

// Plain pointers convert to this space, as they do when a host passes them to a kernel. It holds host addresses.
#define __gm__ __attribute__((opencl_generic))

// These hold offsets, and are numbered like isa::Space.
#define __ubuf__ __attribute__((address_space(6)))
#define __cbuf__ __attribute__((address_space(7)))
#define __ca__ __attribute__((address_space(8)))
#define __cb__ __attribute__((address_space(9)))
#define __cc__ __attribute__((address_space(10)))
#define __fbuf__ __attribute__((address_space(11)))
#define __biasbuf__ __attribute__((address_space(12)))
#define __ssbuf__ __attribute__((address_space(13)))
#define __local_mem__ __ubuf__

// The source rewriter turns [aicore] into __aicore, which has its length and so moves no column.
#define __aicore __attribute__((annotate("davsim.device")))
#define __aicore__ __aicore
#define __host__ __attribute__((annotate("davsim.host")))
// The source rewriter turns [host, aicore] into __both.
#define __both __attribute__((annotate("davsim.both_sides")))
#define __host_aicore__ __both
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
// A kernel that its own file never launches may still be launched through the manifest.
#define __global__ __attribute__((annotate("davsim.kernel"), used))
#define __mix__(cubes, vectors) __attribute__((annotate("davsim.cores", cubes, vectors)))
#define __vector__ __mix__(0, 1) __attribute__((annotate("davsim.unmixed")))
#define __cube__ __mix__(1, 0) __attribute__((annotate("davsim.unmixed")))
#define __schedmode__(mode) __attribute__((annotate("davsim.schedule", static_cast<unsigned>(mode))))
#define __simd_vf__ __attribute__((annotate("davsim.vector_function"))) __aicore
#define __simd_callee__ __attribute__((annotate("davsim.vector_callee"))) __aicore
#define __no_simd_vf_fusion__ __attribute__((annotate("davsim.unfused")))
#define __simt_vf__ __attribute__((annotate("davsim.simt_function"))) __aicore
#define __simt_callee__ __attribute__((annotate("davsim.simt_callee"))) __aicore
#define __callee__ __attribute__((annotate("davsim.simt_callee"))) __simd_callee__
#define __aicpu__ _Pragma("GCC error \"__aicpu__: davsim does not simulate the AI CPUs\"")
#define __sk__ _Pragma("GCC error \"__sk__: davsim does not fuse kernels into super kernels\"")

// The compiler puts this on a device function that has a host function's signature. It makes the two overloads, of
// which each side calls its own.
#ifdef __NPU_HOST__
#define DAVSIM_DEVICE_TWIN DAVSIM_ENABLED_IF(false)
#else
#define DAVSIM_DEVICE_TWIN DAVSIM_ENABLED_IF(true)
#endif
#define DAVSIM_ENABLED_IF(condition) __attribute__((enable_if(condition, "it is for the device")))

// Wins over a library's function of the same signature.
#define DAVSIM_PREFERRED __attribute__((enable_if(true, "")))

// The limits of a SIMT function. They may be constants that only the device's passes see.
#ifdef __NPU_HOST__
#define DAVSIM_THREAD_LIMIT(name, ...)
#else
#define DAVSIM_THREAD_LIMIT(name, ...) __attribute__((annotate(name, static_cast<unsigned>((__VA_ARGS__)))))
#endif
#define __launch_bounds__(...) DAVSIM_THREAD_LIMIT("davsim.most_threads", __VA_ARGS__)
#define __maxnreg__(...) DAVSIM_THREAD_LIMIT("davsim.most_registers", __VA_ARGS__)
#define LAUNCH_BOUND(...) __launch_bounds__(__VA_ARGS__)

// A function of the SIMT library. A host function may have its signature, and each side calls its own.
#define DAVSIM_SIMT_FUNCTION __attribute__((annotate("davsim.simt_overload"))) DAVSIM_ENABLED_IF(true) __simt_callee__
// One that only computes a value, and costs a thread `count` instructions of an isa::ThreadWorkKind.
#define DAVSIM_SIMT_BUILTIN(kind, count)                                                               \
    __attribute__((annotate("davsim.work", static_cast<unsigned>(::davsim::isa::ThreadWorkKind::kind), \
                            static_cast<unsigned>(count)))) DAVSIM_SIMT_FUNCTION inline

// The source rewriter puts this on a __ubuf__ variable. See simt_kernels.h.
#define DAVSIM_IN_UB

// The source rewriter puts this in place of KERNEL_TASK_TYPE_DEFAULT, and the compiler reads and removes the call.
#ifdef DAVSIM_TYPE_BY_KEY  // it has settled the type already
#define DAVSIM_TASK_TYPE_DEFAULT(type)
#else
#define DAVSIM_TASK_TYPE_DEFAULT(type) DAVSIM_TASK_TYPE_NAMED(type)
#endif
#define DAVSIM_TASK_TYPE_NAMED(type) davsim_task_type(#type)
extern "C" void davsim_task_type(const char* name) noexcept;

// The source rewriter puts this after an `if` that asks only about the tiling key.
#define DAVSIM_BY_KEY

// The kernel's parameter that becomes the system workspace, which the Matmul library passes its messages through.
#define __kfc_workspace__ __attribute__((annotate("davsim.workspace")))

// Every global is a core's own here.
#define __BLOCK_LOCAL__ __attribute__((annotate("davsim.block_local")))

// These name the pipes that a library function uses. Those that say S get automatic synchronisation.
#define __inout_pipe__(...) __attribute__((annotate("davsim.pipes." #__VA_ARGS__)))
#define __in_pipe__(...) __inout_pipe__(__VA_ARGS__)
#define __out_pipe__(...) __inout_pipe__(__VA_ARGS__)

// Hints for the vendor's optimiser.
#define __tf__
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
#define __in__
#define __out__
#define __cce_get_tile_ptr(tile) (tile)

// An intrinsic has no line of its own, so what it issues is reported at the line that calls it.
#define DAVSIM_INTRINSIC inline __attribute__((always_inline, nodebug))
