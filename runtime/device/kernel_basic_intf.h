// The basic API of the bundled Ascend C. See docs/ascend-c.md.
#pragma once

#include <ascendc/atomic.h>
#include <ascendc/copy.h>
#include <ascendc/cube/fixpipe.h>
#include <ascendc/cube/load.h>
#include <ascendc/cube/mmad.h>
#include <ascendc/debug.h>
#include <ascendc/pipe.h>
#include <ascendc/reg/reg.h>
#include <ascendc/simt.h>
#include <ascendc/std.h>
#include <ascendc/sync.h>
#include <ascendc/system.h>
#include <ascendc/tensor.h>
#include <ascendc/tensor_list.h>
#include <ascendc/tiling_key.h>
#include <ascendc/vector/vector.h>
#include <ascendc/workspace.h>
