// The bundled SIMT API, without the 16-bit and 8-bit floats. See docs/simt-api.md.
#pragma once

#include "common_functions.h"
#include "device_functions.h"
#include "math_functions.h"
#include "vector_functions.h"
