// Prints the elements of a tensor, for DumpTensor.
#pragma once

#include <davsim/intrinsics/debug.h>
#include <davsim/intrinsics/sync.h>

namespace davsim {

template <typename T>
__aicore__ constexpr const char* type_name() {
    constexpr const char* kNames[] = {"",         "uint8",         "int8",          "uint16",      "int16",
                                      "uint32",   "int32",         "uint64",        "int64",       "float16",
                                      "bfloat16", "float32",       "float8_e4m3fn", "float8_e5m2", "float8_e8m0",
                                      "hifloat8", "float4_e2m1x2", "float4_e1m2x2"};
    constexpr const char* kName = kNames[static_cast<int>(type_of<T>())];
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
    const uint32_t stored = kIsFp4<T> ? (count + 1) / 2 : count;
    T piece[kPiece];
    pipe_barrier(PIPE_ALL);
    for (uint32_t first = 0; first == 0 || first < stored; first += kPiece) {
        const uint32_t size = stored - first < kPiece ? stored - first : kPiece;
        for (uint32_t i = 0; i < size; ++i) piece[i] = data[first + i];
        if (first == 0) {
            __builtin_printf("DumpTensor: desc=%u, addr=%llx, data_type=%s, position=%s, dump_size=%u\n[", label,
                             (unsigned long long)data, type_name<T>(), memory, count);
        }
        for (uint32_t i = 0; i < size; ++i) {
            __builtin_printf(element_format<T>(), first + i > 0 ? ", " : "", printable(piece[i]));
        }
    }
    __builtin_printf("%s", "]\n");
}

}  // namespace davsim
