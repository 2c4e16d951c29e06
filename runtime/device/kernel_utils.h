// Kernels include this name for Ascend C's constants and traits.
#pragma once

#include <ascendc/std.h>
#include <ascendc/types.h>
