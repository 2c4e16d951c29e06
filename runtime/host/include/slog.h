// Operators use several names for this header.
#pragma once

#include "base/dlog_pub.h"
