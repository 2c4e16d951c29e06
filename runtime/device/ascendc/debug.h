// Printing and assertions in kernels. -DASCENDC_DUMP=0 silences them.
#pragma once

#include <ascendc/tensor.h>
#include <assert.h>
#include <davsim/dump.h>

#include <cstdio>

namespace AscendC {

#if !defined(ASCENDC_DUMP) || ASCENDC_DUMP

namespace detail {
inline constexpr bool kDumps = true;
}

template <typename Text, typename... Values>
__aicore__ inline int printf(Text* format, Values... values) {
    return cce::printf(format, values...);
}

#else

namespace detail {

inline constexpr bool kDumps = false;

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

namespace detail {

template <typename... Message>
__aicore__ inline void report_assertion(const char* file, int line, const char* condition, Message... message) {
    if constexpr (kDumps) {
        __builtin_printf("[ASSERT] %s:%d: Assertion `%s' failed. ", file, line, condition);
        if constexpr (sizeof...(message) > 0) cce::printf(message...);
        __builtin_printf("%s", "\n");
    }
}

}  // namespace detail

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

// Both take a printf format and its values after the condition.
#define ascendc_assert(condition, ...)         \
    (!::AscendC::detail::kDumps || (condition) \
         ? void()                              \
         : (::AscendC::detail::report_assertion(__FILE__, __LINE__, #condition, ##__VA_ARGS__), __builtin_abort()))

// Host code shares this one, so only NDEBUG removes its check.
#undef assert
#ifdef NDEBUG
#define assert(...) void()
#else
#define assert(condition, ...)                                                                          \
    ((condition) ? void()                                                                               \
                 : (::AscendC::detail::report_assertion(__FILE__, __LINE__, #condition, ##__VA_ARGS__), \
                    __assert_fail(#condition, __FILE__, __LINE__, __func__)))
#endif
