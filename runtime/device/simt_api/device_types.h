// The types of SIMT code are built in. Programs mark their own helpers with this macro.
#pragma once

#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__
#define __SIMT_DEVICE_FUNCTIONS_DECL__ __aicore__
#else
#define __SIMT_DEVICE_FUNCTIONS_DECL__ __simt_callee__
#endif
