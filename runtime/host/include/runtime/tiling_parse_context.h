// Operators use both names for this header.
#pragma once

#include "exe_graph/runtime/tiling_parse_context.h"
