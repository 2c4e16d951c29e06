// The path by which kernels include TQUANT.
#pragma once

#include <pto/ops/quantize.h>
