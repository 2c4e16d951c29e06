// asc_atomic_add and the other atomic operations are built in, so that they serve the vendor's headers too.
#pragma once

#include "device_types.h"
