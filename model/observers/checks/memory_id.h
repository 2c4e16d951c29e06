// Tells a chip's memories apart, and names their bytes for messages.
#pragma once

#include <string>

#include "isa/operation/operation.h"
#include "model/base/chip/core_id.h"
#include "model/base/chip/global_memory.h"

namespace davsim::model {

struct MemoryId {
    static constexpr uint32_t kPerCluster = 32;

    // The memory that `core` means.
    MemoryId(CoreId core, isa::Memory memory) : space(memory.space) {
        const uint32_t sub_block = space != isa::Space::UB ? 0 : core.is_cube ? memory.sub_block : core.sub_block;
        if (!is_gm())
            index = core.cluster * kPerCluster + static_cast<uint32_t>(space) * kVectorsPerCluster + sub_block;
    }

    bool is_gm() const { return space == isa::Space::GM; }

    isa::Space space;
    uint32_t index = 0;  // below kPerCluster times the number of clusters
};

// Such as "64 bytes of UB from 0x100". GM has offsets, which unlike host addresses are the same in every run.
std::string describe_bytes(const GlobalMemory& gm, isa::Space space, uint64_t address, uint64_t bytes);

}  // namespace davsim::model
