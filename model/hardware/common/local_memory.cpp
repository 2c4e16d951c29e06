#include "model/hardware/common/local_memory.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "davsim/calls.h"
#include "isa/base/fault.h"

namespace davsim::model {
namespace {

constexpr uint64_t kGlobalAlignment = 512;
// For the frame of a function that is about to be called, and for those of the model.
constexpr uint64_t kKeptStackBytes = isa::kLargestHostFrame + (1 << 20);
static_assert(isa::kLargestHostFrame + kKeptStackBytes < LocalMemory::kStackBytes, "any kernel may make a call");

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

void LocalMemory::require_room_for_array(uint64_t count, uint64_t element_bytes) const {
    if (element_bytes == 0 || count <= spare_stack() / element_bytes) return;
    throw isa::Fault(isa::FaultKind::Runaway,
                     fmt::format("the stack overflows at an array of {} elements; keep large arrays in UB or GM",
                                 static_cast<int64_t>(count)));
}

uint64_t LocalMemory::spare_stack() const {
    const uint64_t taken = stack_top_ - reinterpret_cast<uint64_t>(__builtin_frame_address(0)) + kKeptStackBytes;
    return kStackBytes - std::min<uint64_t>(taken, kStackBytes);
}

}  // namespace davsim::model
