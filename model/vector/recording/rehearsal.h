// Tells without any data whether a vector function can fault.
#pragma once

#include <cstdint>

#include "model/base/events/vector_function.h"

namespace davsim::model {

// True only if no contents of UB and of the registers make a call fault.
bool never_faults(const VectorFunction& function, uint64_t ub_bytes);

}  // namespace davsim::model
