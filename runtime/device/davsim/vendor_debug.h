// Printing for the vendor's Ascend C. That library writes into a ring buffer that only the vendor's runtime reads, and
// is silent without one. Each overload here is a better match than the library's own, and prints at once.
#pragma once

#include <davsim/dump.h>

// The vendor's compiler picks between that library's printf and C's by the side that calls. Here both sides see both.
template <typename First, typename... Rest>
DAVSIM_INTRINSIC int printf(const char* format, First first, Rest... rest) {
    return cce::printf(format, first, rest...);
}

namespace __asc_aicore {

enum class DumpType : uint8_t;

// Behind printf and the assertions. The values are those of `heading`, and then those of `format`.
template <typename First, typename... Rest>
__aicore__ inline void scalar_printf_impl(DumpType /*kind*/, const __gm__ char* format, const __gm__ char* heading,
                                          First&& first, Rest&&... rest) {
    char joined[davsim::kLongestWidenedFormat];
    const int length = __builtin_snprintf(joined, sizeof joined, "%s%s", (const char*)heading, (const char*)format);
    if (length >= static_cast<int>(sizeof joined)) davsim_unsupported(nullptr, "a format of 1,000 characters or more");
    cce::printf(joined, first, rest...);
}

}  // namespace __asc_aicore

namespace AscendC {

template <typename T>
class LocalTensor;
template <typename T>
class GlobalTensor;

// Behind DumpTensor. Elements are printed in one row, whatever the shape.
template <typename T, typename Shape, typename Rank>
__aicore__ inline void DumpTensorLocal2GMImpl(const LocalTensor<T>& tensor, uint32_t label, uint32_t count,
                                              Shape /*shape*/, Rank /*rank*/) {
#ifdef __DAV_CUBE__
    davsim_unsupported(nullptr, "DumpTensor of a cube core's memories");
#else
    davsim::dump<T>((const __ubuf__ T*)tensor.GetPhyAddr(), "UB", label, count);
#endif
}

template <typename T, typename Shape, typename Rank>
__aicore__ inline void DumpTensorGM2GMImpl(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count,
                                           Shape /*shape*/, Rank /*rank*/) {
    davsim::dump<T>((const __gm__ T*)tensor.GetPhyAddr(), "GM", label, count);
}

}  // namespace AscendC
