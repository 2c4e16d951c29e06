// What a SIMT thread computes from values alone. Each result is rounded once, and NaN has all its payload set.
#pragma once

#include <cstdint>

#include "davsim/thread_math.h"
#include "isa/base/ctrl.h"

namespace davsim::isa {

// Both take and give bits, as the calls of thread_math.h do.
uint32_t thread_math(ThreadMath function, Type type, uint32_t a, uint32_t b, uint32_t c, Ctrl ctrl);
uint64_t thread_convert(Type to, Type from, Rounding rounding, Saturation saturation, uint64_t bits, Ctrl ctrl);

}  // namespace davsim::isa
