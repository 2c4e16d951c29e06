// Runs a piece of device code between an input and an output in UB.
#pragma once

#include <numeric>

#include "tests/kernels/device.h"

namespace davsim::test {

inline constexpr uint32_t kCount = 256;
using Ints = std::vector<int32_t>;

template <typename Body>
__global__ __vector__ void through_ub(__gm__ int32_t* data, Body body) {
    auto* in = (__ubuf__ int32_t*)nullptr;
    __ubuf__ int32_t* out = in + 2 * kCount;
    for (uint32_t i = 0; i < kCount; ++i) out[i] = -1;
    set_flag(PIPE_S, PIPE_MTE2, EVENT_ID0);
    wait_flag(PIPE_S, PIPE_MTE2, EVENT_ID0);
    copy_gm_to_ubuf_align_v2(in, data, 0, 1, kCount * 4, 0, 0, false, 0, 0, 0);
    pipe_barrier(PIPE_ALL);
    body(out, in, data);
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_gm_align_v2(data, out, 0, 1, kCount * 4, 0, 0, 0);
}

// Runs `body(out, in, gm)` with the input counting up from 0 and the output all -1, and gives the output.
template <typename Body>
Ints run(Body body) {
    Device device;
    Ints input(kCount);
    std::iota(input.begin(), input.end(), 0);
    int32_t* data = device.upload(input);
    through_ub<<<1, nullptr, nullptr>>>(data, body);
    return device.download(data, kCount);
}

template <typename Rule>
Ints expected(Rule rule) {
    Ints values(kCount);
    for (int i = 0; i < static_cast<int>(kCount); ++i) values[i] = rule(i);
    return values;
}

using Ub = __ubuf__ int32_t*;
using Gm = __gm__ int32_t*;

}  // namespace davsim::test
