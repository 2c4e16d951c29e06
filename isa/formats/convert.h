// Converts single numbers between float and the chip's floating-point formats.
#pragma once

#include <cstdint>

#include "davsim/encoding.h"

namespace davsim::isa {

// The exact value of a code. Both functions throw Fault for a type that is not a float.
float decode(Type type, uint32_t code);

// Rounding::Default is ties to even, or ties away for HiF8. Hybrid is for HiF8, and dithers by the source's type.
// Saturation turns overflow and Inf into the largest value, and NaN into 0 unless `fp8_keeps_nan` (CTRL[50]) applies.
uint32_t encode(Type type, float value, Rounding rounding = Rounding::Default, bool saturate = false,
                bool fp8_keeps_nan = false, bool from_f16 = false);

}  // namespace davsim::isa
