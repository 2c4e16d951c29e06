#include "model/memory/cluster_memories.h"

#include "isa/fault.h"

namespace davsim::model {

using isa::Space;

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

std::span<std::byte> ClusterMemories::all(isa::Memory memory) {
    const uint32_t size = settings_.memory_bytes.at(memory.space);
    return memories_.try_emplace({memory.space, memory.sub_block}, size, kUnwritten).first->second;
}

std::byte* CoreMemories::at(isa::Memory memory, uint64_t address) const {
    if (memory.space == Space::GM) return reinterpret_cast<std::byte*>(address);
    return cluster_.all(resolve(memory)).data() + address;
}

std::byte* CoreMemories::checked(isa::Memory memory, uint64_t address, uint64_t count, Doing access) const {
    if (memory.space == Space::GM) return gm_.bytes(address, count, access);
    const std::span<std::byte> bytes = cluster_.all(resolve(memory));
    if (address > bytes.size() || count > bytes.size() - address) {
        throw isa::Fault(isa::FaultKind::OutOfBounds,
                         fmt::format("{0} {1} {2} bytes of {3} from {4:#x}, but {3} ends at {5:#x}", access.subject,
                                     access.verb, count, name_of(memory.space), address, bytes.size()));
    }
    return bytes.data() + address;
}

}  // namespace davsim::model
