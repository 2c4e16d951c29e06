// The calls that serve scalar, vector and SIMT code under one name. The vendor's compiler picks among a library's
// versions and C's by the kind of code that calls. Here all kinds see all, so these are better matches than the others.
#pragma once

#include <davsim/intrinsics/debug.h>
#include <davsim/intrinsics/scalar.h>
#include <davsim/intrinsics/simt_warp.h>

// Wins over a function of the same signature.
#define DAVSIM_PREFERRED __attribute__((enable_if(true, "")))

template <typename First, typename... Rest>
DAVSIM_INTRINSIC int printf(const char* format, First first, Rest... rest) {
    return cce::printf(format, first, rest...);
}

// A vector function's format is a variable, which C's printf would be warned of.
DAVSIM_INTRINSIC int printf(const char* format) DAVSIM_PREFERRED { return cce::printf(format); }

DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC uint64_t clock() DAVSIM_PREFERRED {
    return davsim::in_simt_code() ? __cce_simt_get_CLOCK64() : get_sys_cnt();
}

DAVSIM_INTRINSIC void __trap() DAVSIM_PREFERRED { trap(); }
