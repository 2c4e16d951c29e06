// The path by which kernels include qualifiers, sizes and option types.
#pragma once

#include <pto/base/constants.h>
