// What the test kernels share.
#pragma once

#include <numeric>
#include <vector>

#include "kernel_operator.h"
#include "tests/kernels/device.h"

namespace davsim::test {

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> global(__gm__ T* address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}

// Later work on the event's second pipe waits for earlier work on its first.
template <AscendC::HardEvent Event>
__aicore__ inline void order() {
    AscendC::SetFlag<Event>(0);
    AscendC::WaitFlag<Event>(0);
}

// 1, 2, 3 and so on.
template <typename T>
std::vector<T> counting(size_t count) {
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), T{1});
    return values;
}

}  // namespace davsim::test
