// With --enable-simt, a pointer's type does not say where it leads. This ends the prelude, whose intrinsics need the
// address spaces to tell their overloads apart.
#pragma once

#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__
#undef __gm__
#define __gm__
#undef __ubuf__
#define __ubuf__
#undef DAVSIM_IN_UB
#define DAVSIM_IN_UB __attribute__((section("davsim.ub")))
#endif
