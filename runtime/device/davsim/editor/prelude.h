// What clangd includes in place of davsim/prelude.h. It reads sources as they are written, without the compiler's
// rewriting, so it is told that they are CUDA: the dialect of Clang that has <<<>>>.
#pragma once

// CUDA's rules on which function may call which are not this chip's.
#pragma clang force_cuda_host_device begin

// Before Clang 17 it has no arithmetic. This type has, and is not `half` either.
#if __clang_major__ < 17
#define __bf16 __fp16
#endif

#include <davsim/prelude.h>

// Clang objects to its `operator new` under the pragma. Any error in a source's own includes would turn off the
// warnings that need control flow, even a suppressed one.
#include <new>

#undef __global__
#define __global__ __attribute__((global, used))

// Turns [aicore] into an empty list of attributes.
#define aicore []

#define KERNEL_TASK_TYPE_DEFAULT(type) DAVSIM_TASK_TYPE_DEFAULT(type)

namespace davsim {

// The second operand of a launch, which may have any type.
struct ReservedOperand {
    ReservedOperand() = default;
    template <typename T>
    ReservedOperand(T);
};

}  // namespace davsim

// Clang passes the operands of <<<>>> to one of these, by the version of CUDA that it assumes.
#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__
int cudaConfigureCall(dim3 grid, dim3 threads, size_t ub_bytes = 0, void* stream = nullptr);
int __cudaPushCallConfiguration(dim3 grid, dim3 threads, size_t ub_bytes = 0, void* stream = nullptr);
#else
int cudaConfigureCall(int64_t blocks, davsim::ReservedOperand reserved = {}, void* stream = nullptr);
int __cudaPushCallConfiguration(int64_t blocks, davsim::ReservedOperand reserved = {}, void* stream = nullptr);
#endif
