// The calls that serve scalar, vector and SIMT code under one name. The vendor's compiler picks among a library's
// versions and C's by the kind of code that calls. Here all kinds see all, so these are better matches than the others.
#pragma once

#include <davsim/intrinsics/debug.h>
#include <davsim/intrinsics/scalar.h>
#include <davsim/intrinsics/simt_warp.h>

// The compiler makes this true in device code, if the source ends with ASCENDC_DUMP defined as 0.
extern "C" DAVSIM_INTRINSIC bool __davsim_is_silenced() { return false; }

namespace davsim {

// A library's printf, unlike the compiler's.
template <typename Text, typename... Values>
DAVSIM_INTRINSIC int print_unless_silenced(Text* format, Values... values) {
    return __davsim_is_silenced() ? 0 : davsim::print(Heading::Core, format, values...);
}

DAVSIM_INTRINSIC void print_time_stamp(uint32_t label, uint64_t ticks) {
    cce::printf("descId is %u, rsv is 0, timeStamp is %u, pcPtr is %u, entry is %u.\n", label, ticks, get_pc(),
                __get_entry_sys_cnt());
}

}  // namespace davsim

template <typename First, typename... Rest>
DAVSIM_INTRINSIC int printf(const char* format, First first, Rest... rest) {
    return davsim::print_unless_silenced(format, first, rest...);
}

DAVSIM_INTRINSIC int printf(const char* format) DAVSIM_PREFERRED { return davsim::print_unless_silenced(format); }

#ifndef __NPU_COMPILER_INTERNAL_PURE_SIMT__  // where pointers have no address spaces
template <typename... Values>
DAVSIM_INTRINSIC int printf(const __gm__ char* format, Values&&... values) DAVSIM_PREFERRED {
    return davsim::print_unless_silenced(format, values...);
}

template <typename... Values>
DAVSIM_INTRINSIC int printf(const __ubuf__ char* format, Values&&... values) DAVSIM_PREFERRED {
    return davsim::print_unless_silenced(format, values...);
}
#endif

DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC uint64_t clock() DAVSIM_PREFERRED {
    return davsim::in_simt_code() ? __cce_simt_get_CLOCK64() : get_sys_cnt();
}

DAVSIM_INTRINSIC void __trap() DAVSIM_PREFERRED { trap(); }
