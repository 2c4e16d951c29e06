#include "model/memory/cluster_memories.h"

#include <algorithm>
#include <memory_resource>

#include "isa/base/fault.h"

namespace davsim::model {

using isa::Space;

// One launch's memories serve the next, since fresh pages take the host longer to map than most kernels take to run.
// It is never destroyed, as a program may still launch while it exits.
static std::pmr::memory_resource& pool() {
    static auto& blocks = *new std::pmr::unsynchronized_pool_resource(
        std::pmr::pool_options{.max_blocks_per_chunk = 16, .largest_required_pool_block = 1 << 20});
    return blocks;
}

std::string_view name_of(Space space) {
    switch (space) {
        case Space::Unknown:
        case Space::Local: return "local memory";
        case Space::GM: return "GM";
        case Space::UB: return "UB";
        case Space::L1: return "L1";
        case Space::L0A: return "L0A";
        case Space::L0B: return "L0B";
        case Space::L0C: return "L0C";
        case Space::FixpipeBuffer: return "the Fixpipe buffer";
        case Space::BiasTable: return "the bias table";
        case Space::SSBuffer: return "the scalar buffer";
        case Space::L0AScales: return "L0A's scales";
        case Space::L0BScales: return "L0B's scales";
    }
    return {};
}

ClusterMemories::~ClusterMemories() {
    for (const auto& by_core : memories_) {
        for (const std::span<std::byte> bytes : by_core) {
            if (bytes.data() != nullptr) pool().deallocate(bytes.data(), bytes.size(), alignof(isa::Register));
        }
    }
}

std::span<std::byte> ClusterMemories::all(isa::Memory memory) {
    std::span<std::byte>& bytes = memories_.at(static_cast<size_t>(memory.space)).at(memory.sub_block);
    if (bytes.data() == nullptr) {
        const size_t size = size_of(memory.space);
        bytes = {static_cast<std::byte*>(pool().allocate(size, alignof(isa::Register))), size};
        std::ranges::fill(bytes, kUnwritten);
    }
    return bytes;
}

std::byte* CoreMemories::at(isa::Memory memory, uint64_t address) const {
    if (memory.space == Space::GM) return reinterpret_cast<std::byte*>(address);
    return cluster_.all(resolve(memory)).data() + address;
}

void CoreMemories::check(isa::Memory memory, uint64_t address, uint64_t count, Doing access) const {
    if (memory.space == Space::GM) {
        gm_.bytes(address, count, access);
    } else if (const uint64_t size = cluster_.size_of(memory.space); address > size || count > size - address) {
        throw isa::Fault(isa::FaultKind::OutOfBounds,
                         fmt::format("{0} {1} {2} bytes of {3} from {4:#x}, but {3} ends at {5:#x}", access.subject,
                                     access.verb, count, name_of(memory.space), address, size));
    }
}

}  // namespace davsim::model
