// Conversions in SIMT code, with a choice of rounding.
#pragma once

#include <davsim/intrinsics/simt_types.h>
#include <davsim/thread_math.h>

namespace davsim::simt {

inline constexpr auto kOverflows = RoundingSaturation::RS_DISABLE_VALUE;
inline constexpr auto kSaturates = RoundingSaturation::RS_ENABLE_VALUE;

// A float type rounds to a whole number when it is converted to itself.
template <typename To, ROUND Rounding, RoundingSaturation Saturation = kOverflows, typename From>
DAVSIM_SIMT_BUILTIN(Convert, 1)
To convert(From value) {
    static_assert(kLanes<To> == kLanes<From>, "a pair converts to a pair, and a number to a number");
    static_assert(!std::is_same_v<From, double>, "SIMT code has no double; convert from float");
    return by_lanes<To>([value](int lane) {
        return davsim_thread_convert(nullptr, kLaneType<To>, kLaneType<From>, static_cast<uint32_t>(Rounding),
                                     static_cast<uint32_t>(Saturation), lane_bits(value, lane));
    });
}

}  // namespace davsim::simt

#define DAVSIM_CONVERSION_TO(To)                                            \
    template <ROUND Rounding, RoundingSaturation Saturation, typename From> \
    DAVSIM_INTRINSIC To __cvt_##To(From value) {                            \
        return davsim::simt::convert<To, Rounding, Saturation>(value);      \
    }

DAVSIM_CONVERSION_TO(int32_t)
DAVSIM_CONVERSION_TO(uint32_t)
DAVSIM_CONVERSION_TO(int64_t)
DAVSIM_CONVERSION_TO(uint64_t)
DAVSIM_CONVERSION_TO(float)
DAVSIM_CONVERSION_TO(half)
DAVSIM_CONVERSION_TO(bfloat16_t)
DAVSIM_CONVERSION_TO(float2)
DAVSIM_CONVERSION_TO(half2)
DAVSIM_CONVERSION_TO(bfloat16x2_t)
DAVSIM_CONVERSION_TO(float8_e4m3x2_t)
DAVSIM_CONVERSION_TO(float8_e5m2x2_t)
DAVSIM_CONVERSION_TO(hifloat8x2_t)

#undef DAVSIM_CONVERSION_TO

// The C library declares these names too, and no template would be a better match than its functions.
#define DAVSIM_ROUNDING(name, Rounding)                          \
    DAVSIM_SIMT_FUNCTION DAVSIM_INTRINSIC float name(float x) {  \
        return davsim::simt::convert<float, ROUND::Rounding>(x); \
    }                                                            \
    template <typename T>                                        \
    DAVSIM_INTRINSIC davsim::simt::IfHalves<T> name(T x) {       \
        return davsim::simt::convert<T, ROUND::Rounding>(x);     \
    }

DAVSIM_ROUNDING(__rintf, R)
DAVSIM_ROUNDING(__roundf, A)
DAVSIM_ROUNDING(__floorf, F)
DAVSIM_ROUNDING(__ceilf, C)

#undef DAVSIM_ROUNDING

// The manual has these two among the conversions of asc_fp16.h, and the vendor's header leaves them out.
template <typename = void>
DAVSIM_INTRINSIC float2 __half22float2(half2 x) {
    return davsim::simt::convert<float2, ROUND::R>(x);
}
template <typename = void>
DAVSIM_INTRINSIC half2 __float22half2_rz(float2 x) {
    return davsim::simt::convert<half2, ROUND::Z>(x);
}
