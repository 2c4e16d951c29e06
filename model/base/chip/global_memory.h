// GM: the device's allocations, whose bytes live in host memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "model/base/chip/memories.h"

namespace davsim::model {

class GlobalMemory {
public:
    // Unused addresses on both sides of an allocation, so that a near miss does not land in its neighbour.
    static constexpr uint64_t kMargin = 64 << 10;

    // Whether host code finds the bytes at their GM address, or faults there as it does on a card.
    enum class HostAccess { Allowed, Denied };

    struct Allocation {
        uint64_t address = 0;
        uint64_t requested = 0;
        uint64_t size = 0;  // rounded up to whole blocks, as the device's allocator does
        std::byte* data = nullptr;

        bool holds(uint64_t first, uint64_t count) const {
            return first - address < size && count <= size - (first - address);
        }
        // By its offset, which unlike an address is the same in every run.
        std::string describe(uint64_t first, uint64_t count, AccessPhrase access) const;
    };

    explicit GlobalMemory(uint64_t capacity, HostAccess host_access = HostAccess::Allowed)
        : capacity_(capacity), host_access_(host_access) {}
    GlobalMemory(const GlobalMemory&) = delete;
    GlobalMemory& operator=(const GlobalMemory&) = delete;
    ~GlobalMemory();

    // The address of zeroed memory, or null if GM has no room. Throws std::bad_alloc if the host has none.
    void* allocate(uint64_t bytes);
    // False unless `address` starts a live allocation.
    bool release(void* address);
    // Lets host code through to the allocation at this address. False if there is none, or it had been let through.
    bool expose(uint64_t address);
    const std::map<uint64_t, Allocation>& allocations() const { return allocations_; }

    // The allocation that has this byte, in itself or in its margins, or null.
    const Allocation* find(uint64_t address) const;
    const Allocation* find_freed(uint64_t address) const;
    // Where the host keeps a byte that find() knows.
    std::byte* at(uint64_t address) const;
    // The same, but throws isa::Fault, starting with `access`, unless one allocation holds all the bytes. A read may
    // also reach into the margins, and finds zeros there.
    std::byte* bytes(uint64_t address, uint64_t count, AccessPhrase access) const;

private:
    uint64_t take_closed_addresses(uint64_t span);
    void forget(const Allocation& allocation);

    uint64_t capacity_;
    HostAccess host_access_;
    uint64_t used_ = 0;
    std::map<uint64_t, Allocation> allocations_;
    std::deque<Allocation> freed_;  // their addresses stay out of use for a while, so that a stale pointer is known
    uint64_t spare_address_ = 0, spare_bytes_ = 0;  // closed addresses that no allocation has yet
};

}  // namespace davsim::model
