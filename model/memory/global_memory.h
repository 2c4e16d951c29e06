// GM: the device's allocations. They live in host memory, so a GM address is a host address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string_view>

#include "model/memory/range_map.h"

namespace davsim::model {

// Who does what, for a message: {"the Mmad", "reads"}.
struct Doing {
    std::string_view subject;
    std::string_view verb;
};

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
    void release_all();

    // The allocation that holds this byte, or null.
    const Allocation* find(uint64_t address) const;
    // The bytes themselves. Throws isa::Fault, starting with `access`, unless one allocation holds them all.
    std::byte* bytes(uint64_t address, uint64_t count, Doing access) const;

    // The poison checker's marks, which outlive a launch. An allocation starts as kUnwritten.
    static constexpr uint8_t kUnwritten = 1;
    RangeMap<uint8_t>& marks() { return marks_; }
    void note_host_write(const void* address, uint64_t bytes);

private:
    void forget(const Allocation& allocation);

    uint64_t capacity_;
    uint64_t used_ = 0;
    std::map<uint64_t, Allocation> allocations_;
    std::deque<Allocation> freed_;  // their addresses stay out of use for a while, so that a stale pointer is known
    RangeMap<uint8_t> marks_;
};

}  // namespace davsim::model
