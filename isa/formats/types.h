// The sizes, names and kinds of the element types.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "davsim/encoding.h"

namespace davsim::isa {

// A pair of 4-bit elements counts as one byte. None and unknown types have 0.
constexpr uint32_t bytes_of(Type type) {
    using enum Type;
    switch (type) {
        case U8:
        case S8:
        case E4M3:
        case E5M2:
        case E8M0:
        case HiF8:
        case E2M1:
        case E1M2:
        case S4: return 1;
        case U16:
        case S16:
        case F16:
        case BF16: return 2;
        case U32:
        case S32:
        case F32: return 4;
        case U64:
        case S64: return 8;
        default: return 0;
    }
}

constexpr bool is_nibble(Type type) { return is_fp4(type) || type == Type::S4; }
constexpr bool is_float(Type type) { return type >= Type::F16 && type <= Type::E1M2; }
constexpr bool is_integer(Type type) { return type >= Type::U8 && type <= Type::S64; }
constexpr bool is_signed_integer(Type type) {
    return type == Type::S8 || type == Type::S16 || type == Type::S32 || type == Type::S64;
}

constexpr uint32_t bits_of(Type type) { return is_nibble(type) ? 4 : 8 * bytes_of(type); }

constexpr std::string_view name_of(Type type) {
    constexpr auto kNames =
        std::to_array<std::string_view>({"none", "u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64", "f16", "bf16",
                                         "f32", "e4m3", "e5m2", "e8m0", "hif8", "e2m1", "e1m2", "s4"});
    const auto index = static_cast<size_t>(type);
    return index < kNames.size() ? kNames[index] : "unknown";
}

}  // namespace davsim::isa
