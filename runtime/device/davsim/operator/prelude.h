// What the build of a registered operator gives its kernel. `davsim cc --operator` includes this ahead of the source.
#pragma once

#include <ascendc/tiling_data.h>
#include <davsim/operator/type_numbers.h>

#include "kernel_tiling/kernel_tiling.h"

// The release of the toolkit whose interface davsim follows.
#ifndef ASC_DEVKIT_MAJOR
#define ASC_DEVKIT_MAJOR 9
#define ASC_DEVKIT_MINOR 0
#define ASC_DEVKIT_PATCH 0
#define ASC_DEVKIT_VERSION_NUM 90000000
#endif

#ifndef DETERMINISTIC_MODE
#define DETERMINISTIC_MODE 0
#endif

#define ASCENDC_TPL_KERNEL

// Operators are written for an older Clang, which accepts these.
#pragma clang diagnostic ignored "-Wc++20-extensions"
#pragma clang diagnostic ignored "-Walias-template-in-declaration-name"

// The entry is inlined into a wrapper, which is the kernel. As an artificial function, it is no frame of a finding.
#undef __global__
#define __global__ inline
#define DAVSIM_WRAPPER __attribute__((annotate("davsim.kernel"), used, artificial)) inline __aicore__

// The templates of the other keys are then never instantiated.
#undef DAVSIM_BY_KEY
#define DAVSIM_BY_KEY constexpr

// With these, the vendor's library finds the wrapper's workspace, and ignores an entry that sets another.
#define WORKSPACE_PARAM_OFFSET 0
DAVSIM_INTRINSIC __gm__ uint8_t** get_para_base() { return &davsim::system_workspace; }

using cce::dim3;
