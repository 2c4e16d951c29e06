// Operators use both names for this header.
#pragma once

#include "platform/platform_info.h"
