// Stands in for the headers of the SIMT language. An operator may hold SIMT functions, whose bodies the compiler skips,
// so it needs only the names in their declarations and their launches.
#pragma once

#ifndef DAVSIM_OPERATOR_KERNEL
#error "davsim does not simulate SIMT code"
#else

#if __has_include(<simt_api/device_types.h>)
#include <simt_api/common_functions.h>
#include <simt_api/math_constants.h>
#else
template <auto Function, typename... Operands>
DAVSIM_INTRINSIC void asc_vf_call(dim3 threads, Operands... operands) {
    cce::async_invoke<Function>(threads, operands...);
}
#endif

using char2 = davsim::ShortVector<signed char, 2>;
using char4 = davsim::ShortVector<signed char, 4>;
using uchar2 = davsim::ShortVector<unsigned char, 2>;
using uchar4 = davsim::ShortVector<unsigned char, 4>;
using short2 = davsim::ShortVector<short, 2>;
using short4 = davsim::ShortVector<short, 4>;
using ushort2 = davsim::ShortVector<unsigned short, 2>;
using ushort4 = davsim::ShortVector<unsigned short, 4>;
using uint2 = davsim::ShortVector<unsigned, 2>;
using uint4 = davsim::ShortVector<unsigned, 4>;
using ulong2 = davsim::ShortVector<unsigned long, 2>;
using ulong4 = davsim::ShortVector<unsigned long, 4>;
#endif
