// Runs Ascend C calls on a UB that a test has filled, and checks every byte of it afterwards.
#pragma once

#include <kernel_operator.h>

#include <cstring>
#include <string>
#include <vector>

#include "tests/kernels/device.h"

namespace vector_test {

// Tests keep each operand in a slot of its own.
enum Slot : uint32_t { kDst = 0, kA = 8192, kB = 16384, kC = 24576 };
inline constexpr uint32_t kSlotBytes = 8192;
inline constexpr uint32_t kBenchBytes = 6 * kSlotBytes;

template <typename T>
__aicore__ inline AscendC::LocalTensor<T> tensor(Slot slot) {
    return {AscendC::TPosition::VECCALC, slot, kSlotBytes / sizeof(T)};
}

template <typename T>
__aicore__ inline __ubuf__ T* pointer(Slot slot) {
    return (__ubuf__ T*)uint64_t{slot};
}

template <typename Body>
__global__ __vector__ void bench_kernel(__gm__ uint8_t* memory, Body body) {
    copy_gm_to_ubuf_align_v2(pointer<uint8_t>(kDst), memory, 0, 1, kBenchBytes, 0, 0, false, 0, 0, 0);
    pipe_barrier(PIPE_ALL);
    body();
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_gm_align_v2(memory, pointer<uint8_t>(kDst), 0, 1, kBenchBytes, 0, 0, 0);
}

// Small whole numbers of both signs, never 0, in no simple order.
inline int mixed(size_t index) {
    const int value = static_cast<int>(index * 37 % 61) - 30;
    return value == 0 ? 31 : value;
}

inline int positive(size_t index) { return static_cast<int>(index * 11 % 23) + 1; }

class Bench {
public:
    // Sets element i to make(i), and returns the elements.
    template <typename T, typename Make>
    std::vector<T> fill(Slot slot, Make make, size_t count = kSlotBytes / sizeof(T)) {
        std::vector<T> values(count);
        for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(make(i));
        std::memcpy(&memory_[slot], values.data(), count * sizeof(T));
        return values;
    }

    // Whatever no later call expects must be as it was before.
    template <typename Body>
    void run(Body body) {
        davsim::test::Device device;
        uint8_t* memory = device.upload(memory_);
        bench_kernel<<<1, nullptr, nullptr>>>(memory, body);
        expected_ = memory_;
        memory_ = device.download(memory, kBenchBytes);
    }

    template <typename T, typename Value>
    void expect(size_t index, Value value, Slot slot = kDst) {
        const auto element = static_cast<T>(value);
        std::memcpy(&expected_[slot + index * sizeof(T)], &element, sizeof(T));
    }

    template <typename T, typename Make>
    void expect_each(size_t count, Make make, Slot slot = kDst) {
        for (size_t i = 0; i < count; ++i) expect<T>(i, make(i), slot);
    }

    // For a result that the test checks by other means, or for scratch space.
    template <typename T>
    T accept(size_t index, Slot slot = kDst) {
        T element;
        std::memcpy(&element, &memory_[slot + index * sizeof(T)], sizeof(T));
        expect<T>(index, element, slot);
        return element;
    }

    // Empty if all is well.
    std::string difference() const {
        for (size_t i = 0; i < kBenchBytes; ++i) {
            if (memory_[i] == expected_[i]) continue;
            return "byte " + std::to_string(i) + " is " + std::to_string(memory_[i]) + ", not " +
                   std::to_string(expected_[i]);
        }
        return "";
    }

    void check() const { CHECK_THAT(difference(), Catch::Equals("")); }

private:
    // 0xFF is NaN in every float format, so it shows if it leaks into a result.
    std::vector<uint8_t> memory_ = std::vector<uint8_t>(kBenchBytes, 0xFF);
    std::vector<uint8_t> expected_;
};

// The index of a lane of a repeat, given strides in blocks.
template <typename T>
size_t strided(size_t repeat, size_t lane, size_t block_stride, size_t repeat_stride) {
    constexpr size_t kPerBlock = 32 / sizeof(T);
    return (repeat * repeat_stride + lane / kPerBlock * block_stride) * kPerBlock + lane % kPerBlock;
}

}  // namespace vector_test
