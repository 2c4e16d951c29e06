// Conversions of pairs of 8-bit floats in SIMT code.
#pragma once

#include "asc_bf16.h"

// `rh` rounds some values up or down by their own low bits, so that errors cancel on average.
DAVSIM_CONVERSION(__float22hif82_rna, hifloat8x2_t, float2, A, kOverflows)
DAVSIM_CONVERSION(__float22hif82_rna_sat, hifloat8x2_t, float2, A, kSaturates)
DAVSIM_CONVERSION(__float22hif82_rh, hifloat8x2_t, float2, H, kOverflows)
DAVSIM_CONVERSION(__float22hif82_rh_sat, hifloat8x2_t, float2, H, kSaturates)
DAVSIM_CONVERSION(__half22hif82_rna, hifloat8x2_t, half2, A, kOverflows)
DAVSIM_CONVERSION(__half22hif82_rna_sat, hifloat8x2_t, half2, A, kSaturates)
DAVSIM_CONVERSION(__half22hif82_rh, hifloat8x2_t, half2, H, kOverflows)
DAVSIM_CONVERSION(__half22hif82_rh_sat, hifloat8x2_t, half2, H, kSaturates)
DAVSIM_CONVERSION(__hif822float2, float2, hifloat8x2_t, R, kOverflows)
DAVSIM_CONVERSION(__hif822half2, half2, hifloat8x2_t, R, kOverflows)
DAVSIM_CONVERSION(__e4m3x22float2, float2, float8_e4m3x2_t, R, kOverflows)
DAVSIM_CONVERSION(__e5m2x22float2, float2, float8_e5m2x2_t, R, kOverflows)

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

DAVSIM_INTRINSIC __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturation,
                                                                 __asc_fp8_interpretation_t format) {
    using namespace davsim::simt;
    const auto as = [=](auto pair) -> __asc_fp8x2_storage_t {
        using Pair = decltype(pair);
        return saturation == __ASC_NOSAT ? convert<Pair, ROUND::R>(x) : convert<Pair, ROUND::R, kSaturates>(x);
    };
    return format == __ASC_E4M3 ? as(float8_e4m3x2_t()) : as(float8_e5m2x2_t());
}
