// Operators use both names for this header.
#pragma once

#include "exe_graph/runtime/storage_shape.h"
