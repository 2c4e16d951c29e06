// Printing and assertions in kernels. -DASCENDC_DUMP=0 silences them.
#pragma once

#include <ascendc/tensor.h>
#include <assert.h>
#include <davsim/intrinsics/debug.h>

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

template <typename T>
__aicore__ constexpr const char* type_name() {
    constexpr const char* kNames[] = {"",         "uint8",         "int8",          "uint16",      "int16",
                                      "uint32",   "int32",         "uint64",        "int64",       "float16",
                                      "bfloat16", "float32",       "float8_e4m3fn", "float8_e5m2", "float8_e8m0",
                                      "hifloat8", "float4_e2m1x2", "float4_e1m2x2"};
    constexpr const char* kName = kNames[static_cast<int>(davsim::type_of<T>())];
    return std::is_same_v<T, double> ? "float64" : kName;
}

// Floats of 8 bits or fewer are shown as their bytes.
template <typename T>
__aicore__ constexpr const char* element_format() {
    if (std::is_enum_v<T>) return "%s0x%02llx";
    if (std::is_integral_v<T>) return std::is_signed_v<T> ? "%s%lld" : "%s%llu";
    return "%s%f";
}

// Other cores run, and may print, during a read. So values are read a piece at a time, and then printed.
template <typename T, typename Element>
__aicore__ inline void dump(const Element* data, const char* memory, uint32_t label, uint32_t count) {
    constexpr uint32_t kPiece = 2048;
    const uint32_t stored = kIsFp4<T> ? divide_up(count, 2) : count;
    T piece[kPiece];
    pipe_barrier(PIPE_ALL);
    for (uint32_t first = 0; first == 0 || first < stored; first += kPiece) {
        const uint32_t size = min(kPiece, stored - first);
        for (uint32_t i = 0; i < size; ++i) piece[i] = data[first + i];
        if (first == 0) {
            __builtin_printf("DumpTensor: desc=%u, addr=%llx, data_type=%s, position=%s, dump_size=%u\n[", label,
                             (unsigned long long)data, type_name<T>(), memory, count);
        }
        for (uint32_t i = 0; i < size; ++i) {
            __builtin_printf(element_format<T>(), first + i > 0 ? ", " : "", davsim::printable(piece[i]));
        }
    }
    __builtin_printf("%s", "]\n");
}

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
    if constexpr (detail::kDumps)
        detail::dump<T>(detail::in_ub(tensor, "DumpTensor: a local tensor"), "UB", label, count);
}

template <typename T>
__aicore__ inline void DumpTensor(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count) {
    if constexpr (detail::kDumps) detail::dump<T>(tensor.GetPhyAddr(), "GM", label, count);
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
