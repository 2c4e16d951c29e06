// Operators use several names for this header.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"
