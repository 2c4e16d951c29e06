// Checked access to UB for loads and stores, and what an align register holds between them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/vector/semantics/call.h"
#include "isa/vector/table/distributions.h"

namespace davsim::isa {

struct AlignRegister {
    std::byte block[kBlockBytes];
    uint32_t pending;  // for stores, one bit for each byte of the block that has yet to be written
};

[[noreturn]] void throw_misaligned(const Call& call, uint32_t alignment);
[[noreturn]] void throw_out_of_bounds(const Call& call, uint64_t address, uint64_t bytes);

inline void check_alignment(const Call& call, uint32_t alignment) {
    if (call.instruction->address % alignment != 0) throw_misaligned(call, alignment);
}

inline bool is_inside(const Call& call, uint64_t address, uint64_t bytes) {
    return address <= call.ub.size() && bytes <= call.ub.size() - address;
}

template <class T = std::byte>
T* ub_at(const Call& call, uint64_t address, uint64_t bytes) {
    if (!is_inside(call, address, bytes)) throw_out_of_bounds(call, address, bytes);
    return reinterpret_cast<T*>(call.ub.data() + address);
}

// All that the instruction's distribution covers.
template <class T>
T* ub_at(const Call& call, Extent extent) {
    check_alignment(call, extent.alignment);
    return ub_at<T>(call, call.instruction->address, extent.bytes);
}

// The instruction's address plus index * size. It stops at the top instead of wrapping round into UB.
inline uint64_t address_of(const Call& call, uint64_t index, uint64_t size) {
    uint64_t offset = 0, address = 0;
    const bool wraps = __builtin_mul_overflow(index, size, &offset) ||
                       __builtin_add_overflow(call.instruction->address, offset, &address);
    return wraps ? UINT64_MAX : address;
}

}  // namespace davsim::isa
