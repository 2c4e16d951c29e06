// clock(), which counts a core's cycles.
#pragma once

#include <davsim/debug_calls.h>
