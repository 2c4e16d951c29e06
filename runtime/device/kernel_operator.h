// All of the bundled Ascend C. See docs/ascend-c.md.
#pragma once

#include <ascendc/tensor.h>
#include <ascendc/types.h>
