// Vector clocks: what a pipe is certain has finished, anywhere on the chip.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "model/base/chip/core_id.h"

namespace davsim::model {

// Numbers a core's accesses as they are issued, so it follows program order. 0 is before them all.
using Epoch = uint32_t;

// A stream of one block's accesses that finish in order. Each pipe is one, and S is two: a load is done before S goes
// on, and a store is not. Blocks that take turns on a core have different agents, since a card may run them at once.
struct Agent {
    static constexpr uint32_t kPerCore = PipeId::kPerCore;
    static constexpr uint32_t kPerCluster = kPerCore * kCoresPerCluster;
    static constexpr uint32_t kScalarStores = 6;

    bool shares_core_with(Agent other) const { return block == other.block && core_index() == other.core_index(); }
    uint32_t slot() const { return index % kPerCluster; }
    uint32_t core_index() const { return index / kPerCore; }
    isa::Pipe pipe() const {
        const uint32_t own = index % kPerCore;
        return own == kFix ? isa::Pipe::FIX : own == kScalarStores ? isa::Pipe::S : isa::Pipe(own);
    }
    PipeId pipe_id() const { return {CoreId::at(core_index()), pipe()}; }

    bool operator==(const Agent&) const = default;

    uint32_t block = 0;
    uint32_t index = 0;  // as PipeId's

private:
    static constexpr uint32_t kFix = kPerCore - 1;
};

// It is copied with every instruction, so the part about other blocks, which seldom changes, is shared.
class VectorClock {
public:
    explicit VectorClock(uint32_t home_block = 0) : home_(home_block) {}

    // Whether the agent's accesses up to `epoch` have all finished.
    bool covers(Agent agent, Epoch epoch) const {
        return (agent.block == home_ ? near_[agent.slot()] : far_epoch(agent)) >= epoch;
    }

    void learn(Agent agent, Epoch epoch);
    void learn(const VectorClock& other);

    // A bit for each agent of the home block. In a loop, the clock of one round is that of another with some advanced.
    using Slots = uint32_t;
    Slots slots_ahead_in(const VectorClock& later, Epoch step) const;
    VectorClock advanced(Slots slots, Epoch step) const;

    // Equal knowledge of other blocks counts only if it is shared.
    bool operator==(const VectorClock&) const = default;

private:
    struct Node;
    using Epochs = std::array<Epoch, Agent::kPerCluster>;
    using Tree = std::shared_ptr<const Node>;

    Epoch far_epoch(Agent agent) const;

    uint32_t home_;
    Epochs near_{};
    Tree far_;
};

}  // namespace davsim::model
