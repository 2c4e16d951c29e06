// assert, ascendc_assert and __trap.
#pragma once

#include <davsim/assertions.h>
#include <davsim/debug_calls.h>
