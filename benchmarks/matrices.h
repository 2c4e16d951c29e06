// The data of the workloads that multiply matrices, and their arithmetic in plain C++.
#pragma once

#include "benchmarks/measure.h"
#include "examples/support/float_format.h"

namespace benchmark {

// Small whole numbers, whose sums are exact in any order.
template <typename Code>
Input<Code> whole_numbers(size_t count, const example::FloatFormat& format, int least = -7, int most = 7) {
    std::vector<Code> codes;
    for (int value = least; value <= most; ++value) codes.push_back(format.encode(value));
    return Input<Code>(count, [&](uint32_t bits) { return codes[bits % codes.size()]; });
}

template <typename Code>
std::vector<float> values_of(const Input<Code>& input, const example::FloatFormat& format) {
    const std::vector<Code> codes = input.read();
    std::vector<float> values(codes.size());
    std::transform(codes.begin(), codes.end(), values.begin(), [&](Code code) { return format.decode(code); });
    return values;
}

// In several sums, so that the compiler may use vector instructions.
inline float dot(const float* a, const float* b, size_t count) {
    float sums[16] = {}, total = 0;
    for (size_t at = 0; at < count; at += 16) {
        for (size_t lane = 0; lane < 16; ++lane) sums[lane] += a[at + lane] * b[at + lane];
    }
    for (const float sum : sums) total += sum;
    return total;
}

}  // namespace benchmark
