#include "runtime/host/device/pinned_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>

namespace davsim::host {
namespace {

using model::AddressRange;

uint64_t page_below(uint64_t address) { return address - address % getpagesize(); }
uint64_t page_above(uint64_t address) { return page_below(address + getpagesize() - 1); }
AddressRange pages_of(AddressRange range) { return {page_below(range.begin), page_above(range.end)}; }

void allow(AddressRange pages, int access) { mprotect(reinterpret_cast<void*>(pages.begin), pages.size(), access); }

size_t checksum_of(AddressRange range) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(range.begin), range.size()});
}

}  // namespace

void* PinnedMemory::allocate(uint64_t bytes) {
    void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    sizes_[reinterpret_cast<uint64_t>(memory)] = bytes;
    return memory;
}

void PinnedMemory::release(const model::HostBuffer& buffer) {
    lift([&](const Guard& guard) { return guard.use->buffer.address == buffer.address; });
    munmap(reinterpret_cast<void*>(buffer.address), buffer.bytes);
    sizes_.erase(buffer.address);
}

std::optional<model::HostBuffer> PinnedMemory::find(uint64_t address) const {
    const auto after = sizes_.upper_bound(address);
    if (after == sizes_.begin()) return std::nullopt;
    const auto [start, size] = *std::prev(after);
    return address - start < size ? std::optional(model::HostBuffer{start, size, true}) : std::nullopt;
}

void PinnedMemory::guard(const std::shared_ptr<const model::StreamWork>& copy, const model::BufferUse& use) {
    std::vector<Guard> added;
    const auto add = [&](AddressRange range, std::optional<size_t> checksum) {
        if (range.begin < range.end) added.push_back({copy, &use, range, checksum});
    };
    use.bytes.for_each([&](AddressRange run) {
        // The rest of an allocation's last page is nobody's.
        if (run.end == use.buffer.address + use.buffer.bytes) run.end = page_above(run.end);
        const uint64_t first = std::min(page_above(run.begin), run.end), last = std::max(page_below(run.end), first);
        add({run.begin, first}, 0);
        add({first, last}, std::nullopt);
        add({last, run.end}, 0);
    });
    reach(use.bytes.hull(), [&] {
        // A loop repeats its copies, and the latest stands for those before it.
        std::erase_if(guards_, [&](const Guard& old) {
            return old.copy->id.stream == copy->id.stream && old.use->kind == use.kind &&
                   old.use->bytes.hull() == use.bytes.hull() && std::ranges::count(added, old.range, &Guard::range) > 0;
        });
        guards_.insert(guards_.end(), added.begin(), added.end());
    });
}

std::optional<PinnedMemory::Guard> PinnedMemory::protector_of(AddressRange range) const {
    std::optional<Guard> found;
    for (const Guard& guard : guards_) {
        if (!guard.checksum && guard.range.overlaps(range) && (!found || guard.use->writes())) found = guard;
    }
    return found;
}

void PinnedMemory::lift(const std::function<bool(const Guard&)>& is_over) {
    std::vector<Guard> lifted;
    std::ranges::copy_if(guards_, std::back_inserter(lifted), is_over);
    std::erase_if(guards_, is_over);
    for (const Guard& guard : lifted) {
        allow(pages_of(guard.range), PROT_READ | PROT_WRITE);
        verify(guard);
        protect(pages_of(guard.range));
    }
}

void PinnedMemory::reach(AddressRange range, const std::function<void()>& access) {
    const AddressRange pages = pages_of(range);
    const auto is_near = [&](const Guard& guard) { return guard.range.overlaps(pages); };
    if (std::ranges::any_of(guards_, is_near)) allow(pages, PROT_READ | PROT_WRITE);
    for (const Guard& guard : guards_) {
        if (guard.range.overlaps(range)) verify(guard);
    }
    access();
    for (Guard& guard : guards_) {
        if (!guard.checksum || !guard.range.overlaps(range)) continue;
        // `access` may have reached other bytes of this page, and so protected it again.
        allow(pages_of(guard.range), PROT_READ | PROT_WRITE);
        guard.checksum = checksum_of(guard.range);
    }
    protect(pages);
}

// The host may read what a copy only reads.
void PinnedMemory::protect(AddressRange pages) const {
    for (const bool writes : {false, true}) {
        for (const Guard& guard : guards_) {
            if (guard.checksum || !guard.range.overlaps(pages) || guard.use->writes() != writes) continue;
            allow({std::max(pages.begin, guard.range.begin), std::min(pages.end, guard.range.end)},
                  writes ? PROT_NONE : PROT_READ);
        }
    }
}

void PinnedMemory::verify(const Guard& guard) const {
    if (guard.checksum && guard.checksum != checksum_of(guard.range)) changed_(guard);
}

}  // namespace davsim::host
