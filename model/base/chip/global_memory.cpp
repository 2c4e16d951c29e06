#include "model/base/chip/global_memory.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "davsim/encoding.h"
#include "isa/base/fault.h"
#include "model/base/chip/large_pages.h"

namespace davsim::model {
namespace {

constexpr uint64_t kMargin = GlobalMemory::kMargin;
constexpr size_t kMostFreed = 1024;
constexpr uint64_t kLeastForLargePages = 8 << 20;

// With its margins, and in whole pages of any host.
uint64_t span_of(uint64_t size) { return (size + kMargin - 1) / kMargin * kMargin + 2 * kMargin; }
void* start_of(const GlobalMemory::Allocation& allocation) {
    return reinterpret_cast<void*>(allocation.address - kMargin);
}
bool is_exposed(const GlobalMemory::Allocation& allocation) {
    return allocation.data - kMargin == start_of(allocation);
}
bool is_near(const GlobalMemory::Allocation& allocation, uint64_t address) {
    return address - (allocation.address - kMargin) < allocation.size + 2 * kMargin;
}

std::byte* map_pages(uint64_t bytes, int access) {
    void* const mapping = mmap(nullptr, bytes, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    return static_cast<std::byte*>(mapping);
}

}  // namespace

std::string GlobalMemory::Allocation::describe(uint64_t first, uint64_t count, AccessPhrase access) const {
    return fmt::format("{} {} {} bytes of GM from offset {} of an allocation of {} bytes", access.subject,
                       verb_of(access.kind), count, static_cast<int64_t>(first - address), requested);
}

GlobalMemory::~GlobalMemory() {
    for (const auto& [address, allocation] : allocations_) forget(allocation);
    for (const Allocation& allocation : freed_) munmap(start_of(allocation), span_of(allocation.size));
    munmap(reinterpret_cast<void*>(spare_address_), spare_bytes_);
}

void* GlobalMemory::allocate(uint64_t bytes) {
    if (bytes > capacity_ - used_) return nullptr;
    const uint64_t size = (bytes + isa::kBlockBytes - 1) / isa::kBlockBytes * isa::kBlockBytes;
    const uint64_t closed = host_access_ == HostAccess::Denied ? take_closed_addresses(span_of(size)) : 0;
    std::byte* const data = map_pages(span_of(size), PROT_READ | PROT_WRITE) + kMargin;
    if (size >= kLeastForLargePages) prefer_large_pages(data - kMargin, span_of(size));
    const uint64_t address = closed != 0 ? closed + kMargin : reinterpret_cast<uint64_t>(data);
    allocations_[address] = {address, bytes, size, data};
    used_ += bytes;
    return reinterpret_cast<void*>(address);
}

// A process may have only so many mappings, and neighbours of one kind count as one.
uint64_t GlobalMemory::take_closed_addresses(uint64_t span) {
    constexpr uint64_t kLeastReserved = 16 << 20;
    if (span > kLeastReserved) return reinterpret_cast<uint64_t>(map_pages(span, PROT_NONE));
    if (span > spare_bytes_) {
        const std::byte* const reserved = map_pages(kLeastReserved, PROT_NONE);
        munmap(reinterpret_cast<void*>(spare_address_), spare_bytes_);
        spare_address_ = reinterpret_cast<uint64_t>(reserved);
        spare_bytes_ = kLeastReserved;
    }
    spare_bytes_ -= span;
    return spare_address_ + spare_bytes_;
}

bool GlobalMemory::release(void* address) {
    const auto node = allocations_.extract(reinterpret_cast<uint64_t>(address));
    if (node.empty()) return false;
    forget(node.mapped());
    used_ -= node.mapped().requested;
    return true;
}

bool GlobalMemory::expose(uint64_t address) {
    const Allocation* found = find(address);
    if (found == nullptr || is_exposed(*found)) return false;
    const uint64_t span = span_of(found->size);
    if (mremap(found->data - kMargin, span, span, MREMAP_MAYMOVE | MREMAP_FIXED, start_of(*found)) == MAP_FAILED)
        return false;
    allocations_.at(found->address).data = reinterpret_cast<std::byte*>(found->address);
    return true;
}

// The pages go back to the host, and the addresses stay taken.
void GlobalMemory::forget(const Allocation& allocation) {
    const uint64_t span = span_of(allocation.size);
    if (is_exposed(allocation)) {
        madvise(start_of(allocation), span, MADV_DONTNEED);
        mprotect(start_of(allocation), span, PROT_NONE);
    } else {
        munmap(allocation.data - kMargin, span);
    }
    freed_.push_back(allocation);
    if (freed_.size() <= kMostFreed) return;
    munmap(start_of(freed_.front()), span_of(freed_.front().size));
    freed_.pop_front();
}

const GlobalMemory::Allocation* GlobalMemory::find(uint64_t address) const {
    const auto next = allocations_.upper_bound(address + kMargin);
    if (next == allocations_.begin()) return nullptr;
    const Allocation& before = std::prev(next)->second;
    return is_near(before, address) ? &before : nullptr;
}

const GlobalMemory::Allocation* GlobalMemory::find_freed(uint64_t address) const {
    const auto found = std::ranges::find_if(freed_, [&](const Allocation& each) { return is_near(each, address); });
    return found == freed_.end() ? nullptr : &*found;
}

std::byte* GlobalMemory::at(uint64_t address) const {
    const Allocation& near = *find(address);
    return near.data + static_cast<int64_t>(address - near.address);
}

std::byte* GlobalMemory::bytes(uint64_t address, uint64_t count, AccessPhrase access) const {
    const auto fault = [](const std::string& message) { return isa::Fault(isa::FaultKind::OutOfBounds, message); };
    if (const Allocation* near = find(address)) {
        const bool may_stray =
            access.kind == AccessKind::Read && count <= near->address + near->size + kMargin - address;
        if (!may_stray && !near->holds(address, count)) throw fault(near->describe(address, count, access));
        return near->data + static_cast<int64_t>(address - near->address);
    }
    if (const Allocation* freed = find_freed(address))
        throw fault(freed->describe(address, count, access) + " that has been freed");
    throw fault(fmt::format(
        "{} {} {} bytes of GM from {:#x}, which is in no allocation; the pointer may be null, or to host memory",
        access.subject, verb_of(access.kind), count, address));
}

}  // namespace davsim::model
