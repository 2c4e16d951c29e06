// The scalar unit's conversions from f32.
#pragma once

#include <davsim/intrinsics/issue.h>

namespace davsim {

// `goes_away` takes the size of the fraction and the whole part, and says whether to round away from zero.
template <typename Rule>
DAVSIM_INTRINSIC int32_t to_s32(float value, Rule goes_away) {
    if (__builtin_isnan(value)) return 0;
    if (__builtin_fabsf(value) >= 0x1p31F) return value < 0 ? INT32_MIN : INT32_MAX;
    const auto whole = static_cast<int32_t>(value);
    if (!goes_away(__builtin_fabsf(value - static_cast<float>(whole)), whole)) return whole;
    return value < 0 ? whole - 1 : whole + 1;
}

}  // namespace davsim

DAVSIM_INTRINSIC int32_t conv_f322s32a(float value) {
    return davsim::to_s32(value, [](float fraction, int32_t) { return fraction >= 0.5F; });
}

DAVSIM_INTRINSIC int32_t conv_f322s32c(float value) {
    return davsim::to_s32(value, [value](float fraction, int32_t) { return fraction > 0 && value > 0; });
}

DAVSIM_INTRINSIC int32_t conv_f322s32f(float value) {
    return davsim::to_s32(value, [value](float fraction, int32_t) { return fraction > 0 && value < 0; });
}

DAVSIM_INTRINSIC int32_t conv_f322s32r(float value) {
    return davsim::to_s32(
        value, [](float fraction, int32_t whole) { return fraction > 0.5F || (fraction == 0.5F && whole % 2 != 0); });
}

// Towards zero, and then the last bit is set if anything was lost.
DAVSIM_INTRINSIC half conv_f322f16o(float value) {
    const auto nearest = static_cast<half>(value);
    const auto back = static_cast<float>(nearest);
    if (back == value || __builtin_isnan(value)) return nearest;
    const int too_far = __builtin_fabsf(back) > __builtin_fabsf(value) ? 1 : 0;
    return __builtin_bit_cast(half, static_cast<uint16_t>((davsim::raw_bits(nearest) - too_far) | 1));
}
