// printf that takes the device's types.
#pragma once

#include <davsim/debug_calls.h>
