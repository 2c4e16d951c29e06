// The on-chip memories of one cluster, and the way that each of its cores sees them.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "isa/operation/operation.h"
#include "isa/vector/semantics/call.h"
#include "model/core_id.h"
#include "model/memory/global_memory.h"
#include "model/memory/ub_traffic.h"
#include "model/settings.h"

namespace davsim::model {

std::string_view name_of(isa::Space space);

class ClusterMemories {
public:
    // A card leaves old data here. These bytes are NaN in most formats, so a kernel that relies on zeros goes wrong.
    static constexpr std::byte kUnwritten{0xFF};

    explicit ClusterMemories(const Settings& settings) : settings_(settings) {}
    ClusterMemories(const ClusterMemories&) = delete;
    ClusterMemories& operator=(const ClusterMemories&) = delete;
    ~ClusterMemories();

    uint32_t size_of(isa::Space space) const { return settings_.memory_bytes.at(space); }
    // A memory is made when it is first used.
    std::span<std::byte> all(isa::Memory memory);
    UbTraffic& ub_traffic(uint8_t sub_block) { return ub_traffic_.at(sub_block); }

private:
    static constexpr size_t kSpaces = static_cast<size_t>(isa::Space::L0BScales) + 1;

    const Settings& settings_;
    std::array<std::array<std::span<std::byte>, kVectorsPerCluster>, kSpaces> memories_;
    std::array<UbTraffic, kVectorsPerCluster> ub_traffic_;
};

class CoreMemories : public isa::Memories {
public:
    CoreMemories(CoreId core, ClusterMemories& cluster, const GlobalMemory& gm)
        : core_(core), cluster_(cluster), gm_(gm) {}

    // A vector core can only mean its own UB.
    isa::Memory resolve(isa::Memory memory) const {
        if (memory.space == isa::Space::UB && !core_.is_cube) memory.sub_block = core_.sub_block;
        return memory;
    }

    UbTraffic& ub_traffic(isa::Memory ub) const { return cluster_.ub_traffic(resolve(ub).sub_block); }

    // These three are for the DataWorker, or for a caller that has let it catch up.
    std::span<std::byte> ub() const { return cluster_.all(resolve({isa::Space::UB})); }
    isa::SqueezeRegisters& squeeze() const { return squeeze_; }
    std::byte* at(isa::Memory memory, uint64_t address) const override;

    // Throws isa::Fault, starting with `access`, unless the bytes are all in the memory, or in one GM allocation.
    void check(isa::Memory memory, uint64_t address, uint64_t count, Doing access) const;

private:
    CoreId core_;
    ClusterMemories& cluster_;
    const GlobalMemory& gm_;
    mutable isa::SqueezeRegisters squeeze_;
};

}  // namespace davsim::model
