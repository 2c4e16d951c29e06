// Programs use both names for this header.
#pragma once

#include "tiling/platform/platform_ascendc.h"
