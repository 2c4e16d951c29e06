// Writes a launch's script as it runs, and gives up on one that grows too long to keep.
#pragma once

#include <optional>
#include <utility>

#include "model/profile/script.h"

namespace davsim::model {

class ScriptWriter {
public:
    ScriptWriter(uint32_t cores, uint32_t blocks, bool mixed, uint64_t most_steps)
        : mixed_(mixed), room_(most_steps), cores_(cores) {
        if (room_ > 0) script_.emplace().blocks.resize(blocks);
    }

    void start_block(CoreId core, uint32_t block) { cores_[core.index()] = {block, 0}; }
    void spend(CoreId core, Cycles cycles) { cores_[core.index()].scalar_cycles += cycles; }

    template <typename Action>
    void add(Lane lane, const Action& action) {
        if (script_ && room_-- == 0) script_.reset();
        if (!script_) return;
        auto& [block, scalar_cycles] = cores_[lane.core.index()];
        script_->blocks[block][Script::role_of(lane.core, mixed_)].push_back(
            {std::exchange(scalar_cycles, 0), lane.pipe, action});
    }

    std::optional<Script> take() { return std::move(script_); }

private:
    struct Core {
        uint32_t block;
        Cycles scalar_cycles;
    };

    bool mixed_;
    uint64_t room_;
    std::vector<Core> cores_;
    std::optional<Script> script_;
};

}  // namespace davsim::model
