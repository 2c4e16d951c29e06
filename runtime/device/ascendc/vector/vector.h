// Vector calls on whole tensors in UB. Each issues its own vector function, and nothing on a cube core.
#pragma once

#include <ascendc/vector/cast.h>
#include <ascendc/vector/elementwise.h>
#include <ascendc/vector/fill.h>
#include <ascendc/vector/mask.h>
#include <ascendc/vector/multiply_add.h>
#include <ascendc/vector/reduce.h>
#include <ascendc/vector/reduce_repeats.h>
#include <ascendc/vector/with_scalar.h>
