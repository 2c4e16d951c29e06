// GM: the device's allocations. They live in host memory, so a GM address is a host address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>

#include "model/base/chip/memories.h"

namespace davsim::model {

class GlobalMemory {
public:
    struct Allocation {
        uint64_t address = 0;
        uint64_t requested = 0;
        uint64_t size = 0;  // rounded up to whole blocks, as the device's allocator does
    };

    explicit GlobalMemory(uint64_t capacity) : capacity_(capacity) {}
    GlobalMemory(const GlobalMemory&) = delete;
    GlobalMemory& operator=(const GlobalMemory&) = delete;
    ~GlobalMemory();

    // Zeroed memory, or null if there is no room.
    void* allocate(uint64_t bytes);
    // False unless `address` starts a live allocation.
    bool release(void* address);
    const std::map<uint64_t, Allocation>& allocations() const { return allocations_; }

    // The allocation that holds this byte, or null.
    const Allocation* find(uint64_t address) const;
    // The bytes themselves. Throws isa::Fault, starting with `access`, unless one allocation holds them all.
    std::byte* bytes(uint64_t address, uint64_t count, AccessPhrase access) const;

private:
    void forget(const Allocation& allocation);

    uint64_t capacity_;
    uint64_t used_ = 0;
    std::map<uint64_t, Allocation> allocations_;
    std::deque<Allocation> freed_;  // their addresses stay out of use for a while, so that a stale pointer is known
};

}  // namespace davsim::model
