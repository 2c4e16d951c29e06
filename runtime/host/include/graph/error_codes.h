// Operators use both names for this header.
#pragma once

#include "graph/ge_error_codes.h"
