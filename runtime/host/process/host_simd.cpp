// Tells Highway which vector instructions an x86 host has. These two functions are all that davsim needs of Highway's
// library, which times the clock for 3 ms as it is loaded: a fifth of a whole small test.
#include <hwy/targets.h>

namespace hwy {

int64_t SupportedTargets() {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("aes") || !__builtin_cpu_supports("pclmul")) return HWY_STATIC_TARGET;
    return HWY_STATIC_TARGET | (__builtin_cpu_supports("x86-64-v2") ? HWY_SSE4 : 0) |
           (__builtin_cpu_supports("x86-64-v3") ? HWY_AVX2 : 0) | (__builtin_cpu_supports("x86-64-v4") ? HWY_AVX3 : 0);
}

ChosenTarget& GetChosenTarget() {
    static ChosenTarget target;
    return target;
}

}  // namespace hwy
