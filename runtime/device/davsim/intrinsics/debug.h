// The device's printf. It runs on the host's, but takes each argument's width from its type, as the device does.
#pragma once

#include <davsim/language/types.h>

namespace davsim {

template <typename T>
DAVSIM_INTRINSIC auto printable(T value) {
    if constexpr (std::is_pointer_v<T>) {
        return (const char*)(uintptr_t)value;
    } else if constexpr (std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t> || std::is_same_v<T, float>) {
        return static_cast<double>(static_cast<float>(value));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return static_cast<long long>(value);
    } else {
        return value;
    }
}

template <typename T>
inline constexpr bool kIsWideInteger = std::is_integral_v<T> && sizeof(T) == 8;

inline constexpr size_t kLongestWidenedFormat = 1024;

// Copies `format`, adding "ll" to each plain integer conversion whose argument is `wide`. It fails if `out` is full.
inline bool widen_conversions(const char* format, const bool* wide, size_t arguments, char* out) {
    size_t length = 0, argument = 0;
    bool converting = false, sized = false;
    for (; *format != '\0'; ++format) {
        if (length + 4 > kLongestWidenedFormat) return false;
        const char c = *format;
        if (c == '%') {
            converting = !converting;
            sized = false;
        } else if (converting && c == '*') {
            ++argument;
        } else if (converting && (c == 'h' || c == 'l' || c == 'j' || c == 'z' || c == 't' || c == 'L')) {
            sized = true;
        } else if (converting && c >= 'A') {
            const bool integer = c == 'd' || c == 'i' || c == 'u' || c == 'x' || c == 'X' || c == 'o';
            if (integer && !sized && argument < arguments && wide[argument]) {
                out[length++] = 'l';
                out[length++] = 'l';
            }
            ++argument;
            converting = false;
        }
        out[length++] = c;
    }
    out[length] = '\0';
    return true;
}

}  // namespace davsim

namespace cce {

template <typename Text, typename... Values>
DAVSIM_INTRINSIC int printf(Text* text, Values... values) {
    static_assert(std::is_convertible_v<Text*, const __gm__ char*>, "printf: the format must be a string in GM");
    const char* format = (const char*)text;
    if constexpr ((davsim::kIsWideInteger<Values> || ...)) {
        const bool wide[] = {davsim::kIsWideInteger<Values>...};
        char widened[davsim::kLongestWidenedFormat];
        const bool fits = davsim::widen_conversions(format, wide, sizeof...(values), widened);
        return __builtin_printf(fits ? widened : format, davsim::printable(values)...);
    } else {
        return __builtin_printf(format, davsim::printable(values)..., 0);  // the spare 0 quiets -Wformat-security
    }
}

}  // namespace cce
