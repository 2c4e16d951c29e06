// Operators use both names for this header.
#pragma once

#include "exe_graph/runtime/runtime_attrs.h"
