// Assertions in kernels. -DASCENDC_DUMP=0 silences them.
#pragma once

#include <assert.h>
#include <davsim/intrinsics/debug.h>

namespace AscendC::detail {

#if !defined(ASCENDC_DUMP) || ASCENDC_DUMP
inline constexpr bool kDumps = true;
#else
inline constexpr bool kDumps = false;
#endif

template <typename... Message>
__aicore__ inline void report_assertion(const char* file, int line, const char* condition, Message... message) {
    if constexpr (kDumps) {
        __builtin_printf("[ASSERT] %s:%d: Assertion `%s' failed. ", file, line, condition);
        if constexpr (sizeof...(message) > 0) cce::printf(message...);
        __builtin_printf("%s", "\n");
    }
}

}  // namespace AscendC::detail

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
