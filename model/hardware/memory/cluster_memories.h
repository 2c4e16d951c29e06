// The on-chip memories of one cluster. Its cores copy into one another's.
#pragma once

#include <array>

#include "isa/operation/operation.h"
#include "model/base/chip/memories.h"
#include "model/base/settings/settings.h"
#include "model/hardware/memory/on_chip_memory.h"

namespace davsim::model {

class RamSelect : public virtual sc_core::sc_interface {
public:
    // Any memory but GM.
    virtual Ram& ram(isa::Memory memory) = 0;
};

class ClusterMemories final : public sc_core::sc_module, public RamSelect {
public:
    explicit ClusterMemories(const sc_core::sc_module_name& name) : sc_module(name) {}

    OnChipMemory& ram(isa::Memory memory) override {
        switch (memory.space) {
            case isa::Space::UB: return ub_.at(memory.sub_block);
            case isa::Space::L1: return l1_;
            case isa::Space::L0A: return l0a_;
            case isa::Space::L0B: return l0b_;
            case isa::Space::L0C: return l0c_;
            case isa::Space::L0AScales: return l0a_scales_;
            case isa::Space::L0BScales: return l0b_scales_;
            case isa::Space::BiasTable: return bias_table_;
            case isa::Space::FixpipeBuffer: return fixpipe_buffer_;
            case isa::Space::SSBuffer: return scalar_buffer_;
            default: throw std::logic_error(fmt::format("{} is not on the chip", name_of(memory.space)));
        }
    }

    // Those of the cube core, or of the vector cores.
    void reset(const Settings& settings, bool of_cube) {
        for (const auto& [space, bytes] : settings.memory_bytes) {
            if (of_cube && space != isa::Space::UB) ram({space}).reset(bytes);
        }
        for (OnChipMemory& ub : ub_) {
            if (!of_cube) ub.reset(settings.memory_bytes.at(isa::Space::UB));
        }
    }

private:
    std::array<OnChipMemory, kVectorsPerCluster> ub_{OnChipMemory("ub0"), OnChipMemory("ub1")};
    OnChipMemory l1_{"l1"};
    OnChipMemory l0a_{"l0a"}, l0b_{"l0b"}, l0c_{"l0c"};
    OnChipMemory l0a_scales_{"l0a_scales"}, l0b_scales_{"l0b_scales"};
    OnChipMemory bias_table_{"bias_table"};
    OnChipMemory fixpipe_buffer_{"fixpipe_buffer"};
    OnChipMemory scalar_buffer_{"scalar_buffer"};
};

}  // namespace davsim::model
