// The name that the manual gives to this header.
#pragma once

#include "tiling/matmul/matmul_tiling.h"
