// The number formats once more, in doubles and by search, sharing nothing with isa/.
#pragma once

#include <bit>
#include <cstdint>

#include "davsim/encoding.h"

namespace davsim::isa::test {

inline uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }
inline float from_bits(uint32_t code) { return std::bit_cast<float>(code); }

// For the integers too.
double value_of(Type type, uint32_t code);

// Rounds to a float of any width or an integer. It knows neither Rounding::Hybrid nor CTRL[50].
uint32_t code_of(Type type, double value, Rounding rounding = Rounding::NearestEven, bool saturate = false);

double whole_number(double value, Rounding rounding);

}  // namespace davsim::isa::test
