// The device's printf, which goes by its values' types.
#pragma once

#include <davsim/calls.h>
#include <davsim/language/types.h>

namespace davsim {

template <typename T>
inline constexpr bool kIsPrintedAsDouble =
    std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t> || std::is_same_v<T, float> || std::is_same_v<T, double>;

template <typename T>
DAVSIM_INTRINSIC auto printable(T value) {
    if constexpr (std::is_pointer_v<T>) {
        return (const char*)(uintptr_t)value;
    } else if constexpr (kIsPrintedAsDouble<T> && !std::is_same_v<T, double>) {
        return static_cast<double>(static_cast<float>(value));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return static_cast<long long>(value);
    } else {
        return value;
    }
}

template <typename T>
constexpr uint8_t printed_type() {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) return isa::kPrintedPointer;
    if constexpr (kIsPrintedAsDouble<T>) return static_cast<uint8_t>(isa::Type::F32);
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) return static_cast<uint8_t>(type_of<T>());
    return static_cast<uint8_t>(isa::Type::None);
}

template <typename... Values>
inline constexpr uint8_t kPrintedTypes[] = {printed_type<Values>()..., static_cast<uint8_t>(isa::Type::None)};

enum class Heading : uint32_t { None, Core };

template <typename Text, typename... Values>
DAVSIM_INTRINSIC int print(Heading heading, Text* format, Values... values) {
    return davsim_print(nullptr, static_cast<uint32_t>(heading), kPrintedTypes<Values...>,
                        (const char*)(uintptr_t)format, davsim::printable(values)...);
}

}  // namespace davsim

namespace cce {

template <typename Text, typename... Values>
DAVSIM_INTRINSIC int printf(Text* format, Values... values) {
    static_assert(std::is_convertible_v<Text*, const __gm__ char*>, "printf: the format must be a string in GM");
    return davsim::print(davsim::Heading::None, format, values...);
}

}  // namespace cce
