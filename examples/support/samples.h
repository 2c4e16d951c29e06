// Input data that is the same on every host and every run.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

namespace example {

// Values in (-1, 1), each run of `run_length` of them times a power of two from 2^-spread to 2^spread.
inline std::vector<float> samples(size_t count, size_t run_length, int spread) {
    uint64_t state = 1;
    const auto next_24_bits = [&state] {
        state = state * 6364136223846793005U + 1442695040888963407U;
        return static_cast<int32_t>(state >> 40);
    };
    std::vector<float> values(count);
    int exponent = 0;
    for (size_t i = 0; i < count; ++i) {
        if (i % run_length == 0) exponent = next_24_bits() % (2 * spread + 1) - spread;
        values[i] = std::ldexp(static_cast<float>(2 * next_24_bits() + 1 - (1 << 24)), exponent - 24);
    }
    return values;
}

}  // namespace example
