// assert, ascendc_assert and __trap.
#pragma once

#include <ascendc/assert.h>
#include <davsim/debug_calls.h>
