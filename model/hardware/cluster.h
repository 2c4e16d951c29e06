// A cube core, the two vector cores beside it, and their memories.
#pragma once

#include <array>

#include "model/hardware/core.h"

namespace davsim::model {

// A launch takes the cube core, the pair of vector cores, or both. The pair stays together, since flags join it.
class CoreSupply : public virtual sc_core::sc_interface {
public:
    using Teams = std::vector<std::vector<Core*>>;

    virtual bool is_free_for(const Launch& launch) const = 0;
    // The cores that would run each block here. None if they are taken.
    virtual Teams take_for(const Task& task) = 0;
    virtual void give_back(const Task& task) = 0;
};

class Cluster final : public sc_core::sc_module, public CoreSupply {
public:
    Cluster(const sc_core::sc_module_name& name, uint32_t index, GmTiming& gm, CrossCoreRouting& network,
            DataWorker& data);

    bool is_free_for(const Launch& launch) const override;
    Teams take_for(const Task& task) override;
    void give_back(const Task& task) override;

private:
    ClusterMemories memories_{"memories"};
    Core cube_;
    std::array<Core, kVectorsPerCluster> vectors_;
    const Task* cube_holder_ = nullptr;
    const Task* vector_holder_ = nullptr;
};

}  // namespace davsim::model
