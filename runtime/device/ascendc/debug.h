// Printing in kernels. -DASCENDC_DUMP=0 silences it.
#pragma once

#include <ascendc/assert.h>
#include <ascendc/tensor.h>
#include <davsim/dump.h>

#include <cstdio>

namespace AscendC {

#if !defined(ASCENDC_DUMP) || ASCENDC_DUMP

template <typename Text, typename... Values>
__aicore__ inline int printf(Text* format, Values... values) {
    return cce::printf(format, values...);
}

#else

namespace detail {

struct IgnoredFormat {
    __aicore__ IgnoredFormat(const __gm__ char* /*format*/) {}
};

}  // namespace detail

// The C library's is a better match than this, so host code still prints under `using namespace AscendC`.
__aicore__ inline int printf(detail::IgnoredFormat /*format*/, ...) { return 0; }

#endif

template <typename Text, typename... Values>
__aicore__ inline void PRINTF(Text* format, Values... values) {
    AscendC::printf(format, values...);
}

// Waits for all pipes, and prints the first `count` elements.
template <typename T>
__aicore__ inline void DumpTensor(const LocalTensor<T>& tensor, uint32_t label, uint32_t count) {
    if constexpr (detail::kDumps) {
        const auto address = (uint64_t)detail::in_ub(tensor, "DumpTensor: a local tensor");
        davsim::dump<T>(davsim::isa::Space::UB, address, label, count);
    }
}

template <typename T>
__aicore__ inline void DumpTensor(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count) {
    if constexpr (detail::kDumps) davsim::dump<T>(davsim::isa::Space::GM, (uint64_t)tensor.GetPhyAddr(), label, count);
}

// Waits for all pipes, and then for `Cycles` more.
template <int Cycles = 1>
__aicore__ inline void Nop() {
    davsim::pause(Cycles);
}

}  // namespace AscendC
