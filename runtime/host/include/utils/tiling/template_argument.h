// Operators use several names for this header.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"
