// Starting threads from a vector kernel, printing, assertions and the clock.
#pragma once

#include <ascendc/vf_call.h>
#include <davsim/assertions.h>
#include <davsim/debug_calls.h>

#include "device_types.h"
