// All of the bundled Ascend C. See docs/ascend-c.md.
#pragma once

#include <ascendc/vector/quantize.h>

#include "kernel_basic_intf.h"
