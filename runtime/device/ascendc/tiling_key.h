// The tiling key, which is a constant of the compilation, and what a kernel declares for each key.
#pragma once

#include <cstdint>

#ifndef TILING_KEY_VAR
inline constexpr uint64_t g_tilingKey = 0;
#define TILING_KEY_VAR g_tilingKey
#endif

// The compiler collects the keys from the comparisons in macros whose names start with TILING_KEY_.
#ifndef TILING_KEY_IS
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
#define TILING_KEY_LIST(...) TILING_KEY_AMONG(__VA_ARGS__, DAVSIM_EIGHT_TIMES(DAVSIM_FIRST_OF(__VA_ARGS__, )))
#define TILING_KEY_AMONG(...) TILING_KEY_AMONG_8(__VA_ARGS__)
#define TILING_KEY_AMONG_8(a, b, c, d, e, f, g, h, ...)                                                  \
    (TILING_KEY_IS(a) || TILING_KEY_IS(b) || TILING_KEY_IS(c) || TILING_KEY_IS(d) || TILING_KEY_IS(e) || \
     TILING_KEY_IS(f) || TILING_KEY_IS(g) || TILING_KEY_IS(h))
#define DAVSIM_FIRST_OF(first, ...) first
#define DAVSIM_EIGHT_TIMES(key) key, key, key, key, key, key, key, key

// The compiler reads these ahead of the parse.
#define KERNEL_TASK_TYPE(key, type)
#define REGISTER_TILING_DEFAULT(...)
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...)
#define REGISTER_NONE_TILING
