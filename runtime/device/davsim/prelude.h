// What the vendor's compiler has built in. `davsim cc` includes this ahead of every kernel source.
#pragma once

#include <davsim/intrinsics/arithmetic.h>
#include <davsim/intrinsics/atomic.h>
#include <davsim/intrinsics/cache.h>
#include <davsim/intrinsics/compound.h>
#include <davsim/intrinsics/copy.h>
#include <davsim/intrinsics/cube.h>
#include <davsim/intrinsics/debug.h>
#include <davsim/intrinsics/fixpipe.h>
#include <davsim/intrinsics/img2col.h>
#include <davsim/intrinsics/indexed.h>
#include <davsim/intrinsics/load_store.h>
#include <davsim/intrinsics/nd_copy.h>
#include <davsim/intrinsics/predicate.h>
#include <davsim/intrinsics/predicate_moves.h>
#include <davsim/intrinsics/rearrange.h>
#include <davsim/intrinsics/scalar.h>
#include <davsim/intrinsics/scalar_convert.h>
#include <davsim/intrinsics/simt.h>
#include <davsim/intrinsics/sort_transpose.h>
#include <davsim/intrinsics/sync.h>
#include <davsim/intrinsics/unimplemented.h>
#include <davsim/language/sizes.h>
#include <davsim/launch.h>

// The vendor's library declares its debugging calls here, and relies on the compiler to make them visible.
namespace __asc_aicore {}
using namespace __asc_aicore;

#if __has_include(<impl/utils/debug/asc_aicore_printf_impl.h>)
#include <davsim/vendor_debug.h>

// In the host's pass, its assertions use these with no header. <signal.h> would take names such as `pipe`.
#ifdef __NPU_HOST__
extern "C" int raise(int) noexcept;
#define SIGABRT 6
#endif
#endif

#if __has_include(<pto/npu/a5/TPrint.hpp>)
#include <davsim/pto_print.h>
#endif

#include <davsim/language/simt_kernels.h>
