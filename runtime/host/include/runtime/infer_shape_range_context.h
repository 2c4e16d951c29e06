// Operators use both names for this header.
#pragma once

#include "exe_graph/runtime/infer_shape_range_context.h"
