// Integer arithmetic and bit operations in SIMT code.
#pragma once

#include <davsim/intrinsics/simt_types.h>

namespace davsim::simt {

// An integer's bits, in at least 32.
template <typename T>
DAVSIM_INTRINSIC auto word_of(T value) {
    static_assert(std::is_integral_v<T>, "this takes an integer");
    return raw_bits(+value);
}

}  // namespace davsim::simt

template <typename T>
DAVSIM_INTRINSIC int __popc(T x) {
    return __builtin_popcountll(davsim::simt::word_of(x));
}

template <typename T>
DAVSIM_SIMT_BUILTIN(Simple, 1)
int __clz(T x) {
    const auto word = davsim::simt::word_of(x);
    return word == 0 ? 8 * sizeof word : __builtin_clzll(word) - (64 - 8 * sizeof word);
}

// The lowest set bit, counted from 1, or 0.
template <typename T>
DAVSIM_SIMT_BUILTIN(Simple, 1)
int __ffs(T x) {
    return __builtin_ffsll(davsim::simt::word_of(x));
}

template <typename T>
DAVSIM_SIMT_BUILTIN(Simple, 1)
std::make_unsigned_t<decltype(+T())> __brev(T x) {
    const auto word = davsim::simt::word_of(x);
    return __builtin_bitreverse64(word) >> (64 - 8 * sizeof word);
}

// The low three bits of each digit of `selector` pick one of the bytes of `low` and `high`.
DAVSIM_SIMT_BUILTIN(Simple, 1) unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const uint64_t bytes = uint64_t{high} << 32 | low;
    unsigned result = 0;
    for (int place = 0; place < 4; ++place) result |= (bytes >> 8 * (selector >> 4 * place & 7) & 0xFF) << 8 * place;
    return result;
}

DAVSIM_SIMT_BUILTIN(Simple, 1) int __mulhi(int x, int y) { return int64_t{x} * y >> 32; }
DAVSIM_SIMT_BUILTIN(Simple, 1) unsigned __umulhi(unsigned x, unsigned y) { return uint64_t{x} * y >> 32; }
DAVSIM_SIMT_BUILTIN(WideMultiply, 1) long long __mul64hi(long long x, long long y) { return __int128_t{x} * y >> 64; }
DAVSIM_SIMT_BUILTIN(WideMultiply, 1) unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return __uint128_t{x} * y >> 64;
}

DAVSIM_SIMT_BUILTIN(Simple, 1) long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
DAVSIM_SIMT_BUILTIN(Simple, 1) unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return uint64_t{x} * y; }

// Products of the low 24 bits.
DAVSIM_INTRINSIC unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
DAVSIM_INTRINSIC int __mul24(int x, int y) {
    constexpr unsigned kSign = 0x800000;
    return (((x & 0xFFFFFF) ^ kSign) - kSign) * (((y & 0xFFFFFF) ^ kSign) - kSign);
}

// |x - y| + z
DAVSIM_INTRINSIC unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x > y ? x - y : y - x) + z; }
DAVSIM_INTRINSIC unsigned __sad(int x, int y, unsigned z) { return __usad(x ^ 0x80000000U, y ^ 0x80000000U, z); }

// Means that cannot overflow, rounded down, and with `r` up.
DAVSIM_INTRINSIC int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
DAVSIM_INTRINSIC int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
DAVSIM_INTRINSIC unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
DAVSIM_INTRINSIC unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
