// Lets a host program read the timing of the launch that its thread made last. Usable from C and C++.
// Each figure has a function of its own, so new figures never break old programs. All are 0 before the first launch.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// From the start of the launch to the end of its last block.
uint64_t davsim_last_cycles(void);
double davsim_last_time_us(void);

// Of all pipes on all cores. Scalar operations count, and so does each instruction inside a vector function.
uint64_t davsim_last_instructions(void);

// The cycles in which `pipe` ("S", "MTE2", "MTE1", "M", "FIX", "V" or "MTE3") had work under way, on the core where
// that pipe was busiest. It is 0 for a pipe that the launch's cores do not have.
uint64_t davsim_last_busy_cycles(const char* pipe);

#ifdef __cplusplus
}
#endif
