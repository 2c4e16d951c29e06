// The types that the built-ins of SIMT code take: numbers, and pairs of them that are packed into one register.
#pragma once

#include <davsim/intrinsics/issue.h>
#include <davsim/language/simt.h>
#include <davsim/threads.h>

namespace davsim::simt {

template <typename Element, int Count>
struct Packing {
    using Lane = Element;
    static constexpr int kLanes = Count;
};

template <typename T>
struct PackingOf : Packing<T, 1> {};
template <>
struct PackingOf<float2> : Packing<float, 2> {};
template <>
struct PackingOf<half2> : Packing<half, 2> {};
template <>
struct PackingOf<bfloat16x2_t> : Packing<bfloat16_t, 2> {};
template <>
struct PackingOf<float8_e4m3x2_t> : Packing<float8_e4m3_t, 2> {};
template <>
struct PackingOf<float8_e5m2x2_t> : Packing<float8_e5m2_t, 2> {};
template <>
struct PackingOf<hifloat8x2_t> : Packing<hifloat8_t, 2> {};

template <typename T>
using Lane = typename PackingOf<T>::Lane;
template <typename T>
inline constexpr int kLanes = PackingOf<T>::kLanes;
template <typename T>
inline constexpr uint32_t kLaneType = static_cast<uint32_t>(type_of<Lane<T>>());

template <typename T>
inline constexpr bool kHasHalves = std::is_same_v<Lane<T>, half> || std::is_same_v<Lane<T>, bfloat16_t>;

// These limit a template to half and bfloat16_t, to pairs of them, to either, or to either and float.
template <typename T, typename Result = T>
using IfHalf = std::enable_if_t<kHasHalves<T> && kLanes<T> == 1, Result>;
template <typename T, typename Result = T>
using IfPair = std::enable_if_t<kHasHalves<T> && kLanes<T> == 2, Result>;
template <typename T, typename Result = T>
using IfHalves = std::enable_if_t<kHasHalves<T>, Result>;
template <typename T, typename Result = T>
using IfFloats = std::enable_if_t<kHasHalves<T> || std::is_same_v<T, float>, Result>;

template <typename T>
DAVSIM_INTRINSIC T from_bits(uint64_t bits) {
    return __builtin_bit_cast(T, static_cast<decltype(raw_bits(T()))>(bits));
}

template <typename T>
DAVSIM_INTRINSIC uint64_t lane_bits(T value, int lane) {
    return raw_bits(from_bits<Lane<T>>(bits_of(value) >> lane * 8 * sizeof(Lane<T>)));
}

// Makes a T from the bits that `rule` gives for each of its lanes.
template <typename T, typename Rule>
DAVSIM_INTRINSIC T by_lanes(Rule rule) {
    if constexpr (kLanes<T> == 1) {
        return from_bits<T>(rule(0));
    } else {
        return from_bits<T>(uint64_t{rule(0)} | uint64_t{rule(1)} << 8 * sizeof(Lane<T>));
    }
}

}  // namespace davsim::simt
