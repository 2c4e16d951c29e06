// Vector clocks: what a pipe is certain has finished, anywhere on the chip.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "model/base/chip/core_id.h"

namespace davsim::model {

// Numbers a launch's accesses as they are issued, so on one core it follows program order. 0 is before them all.
using Epoch = uint32_t;

// A stream of accesses that finish in order. Each pipe is one, and S is two: a load is done before S goes on, and a
// store is not.
struct Agent {
    static constexpr uint32_t kPerCore = PipeId::kPerCore;
    static constexpr uint32_t kPerCluster = kPerCore * kCoresPerCluster;

    static Agent of(PipeId id) { return {static_cast<uint16_t>(id.index())}; }
    static Agent scalar_stores(CoreId core) { return in(core, kScalarStores); }
    static Agent in(CoreId core, uint32_t slot) { return {static_cast<uint16_t>(core.index() * kPerCore + slot)}; }

    uint32_t cluster() const { return index / kPerCluster; }
    uint32_t core_index() const { return index / kPerCore; }
    PipeId pipe_id() const;

    bool operator==(const Agent&) const = default;

    uint16_t index = 0;

private:
    static constexpr uint32_t kScalarStores = 6, kFix = kPerCore - 1;
};

// It is copied with every instruction, so the part about other clusters, which seldom changes, is shared.
class VectorClock {
public:
    explicit VectorClock(uint32_t home_cluster = 0) : home_(home_cluster) {}

    // Whether the agent's accesses up to `epoch` have all finished.
    bool covers(Agent agent, Epoch epoch) const {
        const uint32_t slot = agent.index % Agent::kPerCluster;
        if (agent.cluster() == home_) return near_[slot] >= epoch;
        return far_ && agent.cluster() < far_->size() && (*far_)[agent.cluster()][slot] >= epoch;
    }

    void learn(Agent agent, Epoch epoch);
    void learn(const VectorClock& other);

private:
    using Cluster = std::array<Epoch, Agent::kPerCluster>;
    using Clusters = std::vector<Cluster>;

    void learn_far(const std::shared_ptr<const Clusters>& other);

    uint32_t home_;
    Cluster near_{};
    std::shared_ptr<const Clusters> far_;
};

}  // namespace davsim::model
