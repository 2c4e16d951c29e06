#include "model/base/chip/global_memory.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include "davsim/encoding.h"
#include "isa/base/fault.h"

namespace davsim::model {
namespace {

// Unused addresses on both sides of an allocation, so that a near miss does not land in its neighbour.
constexpr uint64_t kMargin = 64 << 10;
constexpr size_t kMostFreed = 1024;

void unmap(const GlobalMemory::Allocation& allocation) {
    munmap(reinterpret_cast<void*>(allocation.address - kMargin), allocation.size + 2 * kMargin);
}

}  // namespace

GlobalMemory::~GlobalMemory() {
    for (const auto& [address, allocation] : allocations_) unmap(allocation);
    for (const Allocation& allocation : freed_) unmap(allocation);
}

void* GlobalMemory::allocate(uint64_t bytes) {
    if (bytes > capacity_ - used_) return nullptr;
    const uint64_t size = (bytes + isa::kBlockBytes - 1) / isa::kBlockBytes * isa::kBlockBytes;
    void* mapping = mmap(nullptr, size + 2 * kMargin, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return nullptr;
    const uint64_t address = reinterpret_cast<uint64_t>(mapping) + kMargin;
    allocations_[address] = {address, bytes, size};
    used_ += bytes;
    return reinterpret_cast<void*>(address);
}

bool GlobalMemory::release(void* address) {
    const auto node = allocations_.extract(reinterpret_cast<uint64_t>(address));
    if (node.empty()) return false;
    forget(node.mapped());
    used_ -= node.mapped().requested;
    return true;
}

void GlobalMemory::forget(const Allocation& allocation) {
    // The pages go back to the host, and the addresses stay taken.
    void* const mapping = reinterpret_cast<void*>(allocation.address - kMargin);
    madvise(mapping, allocation.size + 2 * kMargin, MADV_DONTNEED);
    mprotect(mapping, allocation.size + 2 * kMargin, PROT_NONE);
    freed_.push_back(allocation);
    if (freed_.size() <= kMostFreed) return;
    unmap(freed_.front());
    freed_.pop_front();
}

const GlobalMemory::Allocation* GlobalMemory::find(uint64_t address) const {
    const auto next = allocations_.upper_bound(address);
    if (next == allocations_.begin()) return nullptr;
    const Allocation& before = std::prev(next)->second;
    return address - before.address < before.size ? &before : nullptr;
}

std::byte* GlobalMemory::bytes(uint64_t address, uint64_t count, AccessPhrase access) const {
    const Allocation* holder = find(address);
    if (holder != nullptr && count <= holder->address + holder->size - address)
        return reinterpret_cast<std::byte*>(address);

    // Offsets, unlike host addresses, are the same in every run.
    const auto next = allocations_.upper_bound(address + kMargin);
    const Allocation* near = next == allocations_.begin() ? nullptr : &std::prev(next)->second;
    if (near != nullptr && address < near->address + near->size + kMargin) {
        throw isa::Fault(
            isa::FaultKind::OutOfBounds,
            fmt::format("{} {} {} bytes of GM from offset {} of an allocation of {} bytes", access.subject, access.verb,
                        count, static_cast<int64_t>(address - near->address), near->requested));
    }
    for (const Allocation& freed : freed_) {
        if (address - freed.address >= freed.size) continue;
        throw isa::Fault(
            isa::FaultKind::OutOfBounds,
            fmt::format("{} {} {} bytes of GM from offset {} of an allocation of {} bytes that has been freed",
                        access.subject, access.verb, count, address - freed.address, freed.requested));
    }
    throw isa::Fault(isa::FaultKind::OutOfBounds,
                     fmt::format("{} {} {} bytes of GM from {:#x}, which is in no allocation; the pointer may be null, "
                                 "or to host memory",
                                 access.subject, access.verb, count, address));
}

}  // namespace davsim::model
