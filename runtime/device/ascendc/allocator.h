// Hands out an on-chip memory from its start, for kernels that place their tensors without a TPipe.
#pragma once

#include <ascendc/tensor.h>

namespace AscendC {
namespace detail {

// The compiler places an extern array after the kernel's own UB arrays.
extern __ubuf__ uint8_t ub_after_arrays[];

struct MemoryFacts {
    TPosition position;  // one that is in it
    uint32_t bytes;
    uint32_t alignment;
};

__aicore__ constexpr MemoryFacts facts_of(Hardware memory) {
    switch (memory) {
        case Hardware::UB: return {TPosition::VECCALC, TOTAL_UB_SIZE, 32};
        case Hardware::L1: return {TPosition::A1, TOTAL_L1_SIZE, 32};
        case Hardware::L0A: return {TPosition::A2, TOTAL_L0A_SIZE, 512};
        case Hardware::L0B: return {TPosition::B2, TOTAL_L0B_SIZE, 512};
        case Hardware::L0C: return {TPosition::CO1, TOTAL_L0C_SIZE, 1024};
        case Hardware::BIAS: return {TPosition::C2, 4096, 64};
        case Hardware::FIXBUF: return {TPosition::C2PIPE2GM, 4096, 128};
        default: return {TPosition::MAX, 0, 1};
    }
}

template <Hardware Memory>
__aicore__ inline uint32_t first_free_address() {
    if constexpr (Memory == Hardware::UB) return static_cast<uint32_t>((uint64_t)ub_after_arrays);
    return 0;
}

// Takes `bytes` of a memory from `top` on, and gives their address.
template <Hardware Memory>
__aicore__ inline uint32_t take(uint32_t& top, uint64_t bytes, const char* caller) {
    constexpr MemoryFacts kFacts = facts_of(Memory);
    static_assert(kFacts.bytes > 0, "buffers must be in an on-chip memory");
    const uint32_t address = top;
    require(address + bytes <= kFacts.bytes, "%s: %s is exhausted: %llu bytes are wanted, and %u of its %u are taken",
            caller, name_of(Memory), static_cast<unsigned long long>(bytes), address, kFacts.bytes);
    top += round_up(static_cast<uint32_t>(bytes), kFacts.alignment);
    return address;
}

}  // namespace detail

template <Hardware Memory = Hardware::UB>
class LocalMemAllocator {
public:
    __aicore__ uint32_t GetCurAddr() const { return top_; }

    template <TPosition Position, typename T>
    __aicore__ LocalTensor<T> Alloc(uint32_t count) {
        static_assert(GetPhyType(Position) == Memory, "Alloc: the position is not in the allocator's memory");
        return {Position, detail::take<Memory>(top_, detail::bytes_of<T>(count), "Alloc"), count};
    }

    template <typename T>
    __aicore__ LocalTensor<T> Alloc(uint32_t count) {
        return Alloc<detail::facts_of(Memory).position, T>(count);
    }

    template <TPosition Position, typename T, uint32_t Count>
    __aicore__ LocalTensor<T> Alloc() {
        return Alloc<Position, T>(Count);
    }

    template <typename T, uint32_t Count>
    __aicore__ LocalTensor<T> Alloc() {
        return Alloc<T>(Count);
    }

private:
    uint32_t top_ = detail::first_free_address<Memory>();
};

}  // namespace AscendC
