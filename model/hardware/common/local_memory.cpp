#include "model/hardware/common/local_memory.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace davsim::model {
namespace {

constexpr uint64_t kGlobalAlignment = 512;

bool within(uint64_t address, uint64_t bytes, uint64_t start, uint64_t size) {
    return address - start < size && bytes <= size - (address - start);
}

}  // namespace

void* LocalMemory::global(const void* variable, uint64_t bytes) {
    if (const auto known = globals_.find(variable); known != globals_.end()) return known->second.copy.get();
    void* copy = std::aligned_alloc(kGlobalAlignment, (bytes / kGlobalAlignment + 1) * kGlobalAlignment);
    if (copy == nullptr) throw std::bad_alloc();
    globals_.emplace(variable, Global{{copy, std::free}, bytes});
    return std::memcpy(copy, variable, bytes);
}

bool LocalMemory::on_stack(uint64_t address, uint64_t bytes) const {
    const auto here = reinterpret_cast<uint64_t>(__builtin_frame_address(0));
    return within(address, bytes, here, stack_top_ - here);
}

bool LocalMemory::holds(uint64_t address, uint64_t bytes) const {
    const auto in_global = [&](const auto& entry) {
        return within(address, bytes, reinterpret_cast<uint64_t>(entry.second.copy.get()), entry.second.bytes);
    };
    Dl_info image;
    return on_stack(address, bytes) || std::ranges::any_of(globals_, in_global) ||
           within(address, bytes, reinterpret_cast<uint64_t>(arguments_.data()), arguments_.size()) ||
           dladdr(reinterpret_cast<void*>(address), &image) != 0;
}

uint64_t LocalMemory::stack_room() const {
    return kStackBytes - (stack_top_ - reinterpret_cast<uint64_t>(__builtin_frame_address(0)));
}

}  // namespace davsim::model
